//! Linking: the modules in link/ share a function, a table and a recursive struct.

use spirloom::{Buffer, Context, Program, Queue};

fn link(modules: &[&[u8]]) -> Result<Vec<u8>, spirloom::Error> {
    spirloom::link(&Context::default(), modules)
}

const USER: &[u8] = include_bytes!("link/user.spv");
const PROVIDER: &[u8] = include_bytes!("link/provider.spv");
const MISMATCH: &[u8] = include_bytes!("link/mismatch.spv");

fn swapped(module: &[u8]) -> Vec<u8> {
    module.chunks(4).flat_map(|word| word.iter().rev().copied()).collect()
}

fn links() -> [Vec<u8>; 4] {
    let in_two_steps = link(&[&link(&[USER]).unwrap(), PROVIDER]);
    [link(&[USER, PROVIDER]), link(&[PROVIDER, USER]), link(&[&swapped(USER), PROVIDER]), in_two_steps]
        .map(Result::unwrap)
}

#[test]
fn linked_modules_run() {
    let context = Context::default();
    for module in links() {
        let program = Program::build(&context, &module).unwrap();
        let output = Buffer::<i32>::zeroed(&context, 4).unwrap();
        let node = Buffer::from_slice(&context, &[0, 0, 7, 0]).unwrap();
        let mut kernel = program.kernel("use").unwrap();
        kernel.set_arg("output", &output).unwrap();
        kernel.set_arg("nodes", node.untyped()).unwrap();
        Queue::new(&context).run(&kernel, 4).unwrap();
        assert_eq!(output.to_vec(), [7 + 100, 400 + 200, 2 + 300, -1 + 400]);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn linked_modules_are_valid() {
    for (index, module) in links().into_iter().enumerate() {
        let path = format!("{}/linked-{index}.spv", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, module).unwrap();
        assert!(std::process::Command::new("spirv-val").arg(&path).status().unwrap().success(), "{path}");
    }
}

#[test]
fn every_clash_is_named() {
    let log = link(&[USER, USER, PROVIDER, PROVIDER]).unwrap_err().to_string();
    for name in ["`use`", "`pick`", "`table`", "`table_pointer`"] {
        assert!(log.contains(&format!("{name} is defined more than once")), "{log}");
    }
    let log = link(&[USER, MISMATCH]).unwrap_err().to_string();
    assert!(log.contains("`pick` is declared with another type"), "{log}");
}

#[test]
fn an_unresolved_import_is_left_for_the_build_to_name() {
    let log = Program::build(&Context::default(), &link(&[USER]).unwrap()).err().unwrap().to_string();
    assert!(log.contains("pick"), "{log}");
}

#[test]
fn damaged_modules_are_refused_or_linked_but_never_panic() {
    assert!(link(&[]).is_err());
    assert!(link(&[USER, b"text"]).unwrap_err().to_string().contains("module 2"));
    let mut refused = 0;
    for start in (0..PROVIDER.len()).step_by(4) {
        refused += usize::from(link(&[USER, &PROVIDER[..start]]).is_err());
        for (byte, change) in [(0, 1), (0, 0x20), (2, 1), (2, 0xfe)] {
            let mut damaged = PROVIDER.to_vec();
            damaged[start + byte] ^= change;
            refused += usize::from(link(&[USER, &damaged]).is_err());
        }
    }
    assert!(refused > PROVIDER.len() / 8);
}
