//! Each limit refuses what is just past it, by name, and lets it through once it is raised.

use rspirv::spirv::StorageClass;
use spirloom::{Context, Device, Error, Limit, NdRange, Program, Queue};

use crate::{Module, limited};

fn with_array(class: StorageClass, bytes: u64) -> Vec<u8> {
    let mut module = Module::new();
    let kernel = module.with_array(class, bytes / 8);
    module.finish(kernel)
}

#[track_caller]
fn assert_needs(module: &[u8], limit: Limit, too_little: u64, enough: u64) {
    let refusal = Program::build(&limited(limit, too_little), module).unwrap_err().to_string();
    assert!(refusal.contains(&format!("over the limit of {too_little} (`{}`)", limit.name())), "{refusal}");
    let context = limited(limit, enough);
    let program = Program::build(&context, module).unwrap();
    Queue::new(&context).run(&program.kernel("hostile").unwrap(), 3).unwrap();
}

#[test]
fn of_memory() {
    for (class, limit, bytes) in [
        (StorageClass::Function, Limit::PrivateMemory, 5 << 20),
        (StorageClass::Workgroup, Limit::LocalMemory, 1 << 20),
        (StorageClass::CrossWorkgroup, Limit::ProgramData, 4096),
    ] {
        assert_needs(&with_array(class, bytes), limit, bytes - 1, bytes);
    }
}

#[test]
fn of_size_and_ids() {
    let mut module = with_array(StorageClass::Function, 8);
    assert_needs(&module, Limit::ModuleSize, module.len() as u64 - 1, module.len() as u64);
    module[12..16].copy_from_slice(&5_000_000u32.to_le_bytes());
    assert_needs(&module, Limit::IdBound, 4_999_999, 5_000_000);
}

#[test]
fn of_nesting_up_to_the_most_that_it_can_be() {
    let (mut module, depth) = (Module::new(), Limit::TypeDepth.most());
    let innermost = (module.long, module.code.constant_bit64(module.long, 1));
    let (ty, value) = (1..depth).fold(innermost, |(ty, value), _| {
        let outer = module.structure(&[ty]);
        (outer, module.code.constant_composite(outer, [value]))
    });
    module.structure(&[ty]);
    let kernel = module.function(None, |code| _ = code.copy_object(ty, None, value).unwrap());
    assert_needs(&module.finish(kernel), Limit::TypeDepth, depth - 1, depth);
}

#[test]
fn of_growth_by_inlining() {
    let mut module = Module::new();
    let leaf = module.calling(None, &[]);
    let kernel = module.doubling(leaf, 10);
    let module = module.finish(kernel);
    // There are 2,047 calls, each of a few operations.
    assert_needs(&module, Limit::KernelSize, 2000, 40_000);
    assert_needs(&module, Limit::ProgramSize, 2000, 40_000);
}

#[test]
fn of_working_memory() {
    let module = with_array(StorageClass::Function, 1 << 20);
    let run = |context: Context| {
        let program = Program::build(&context, &module).unwrap();
        Queue::new(&context).run(&program.kernel("hostile").unwrap(), NdRange::new([4]))
    };
    let error = run(limited(Limit::WorkingMemory, 1 << 19)).unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { limit: Some(524_288), .. }), "{error}");
    run(limited(Limit::WorkingMemory, 32 << 20)).unwrap();
}

#[test]
fn none_can_be_raised_past_its_most() {
    for &limit in Limit::ALL {
        assert_eq!(Device::default().with_limit(limit, limit.most()).unwrap().limit(limit), limit.most());
        assert_eq!(Device::default().with_limit(limit, limit.most() + 1), None);
    }
}
