//! Turns the corpus's jobs into plain cases, and runs them here.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use replay::{ADDRESSINGS, Argument, Case, End, FILTERS, IMAGE_TYPES, Launch};
use spirloom::{Context, ImageFormat, Lowering, Sampler};
use spirloom_job::{self as job, Job};

use crate::{Contents, Reference};

/// The routes whose modules are also lowered. All of them would take too long to compile.
const LOWERED_ROUTES: [&str; 4] = ["clang15-O0-32", "clang15-O2-64", "spirv-as", "glslc-O"];
/// What a kernel can take without `alloc`.
const MAX_PARAMS: usize = 12;

pub fn record(folder: &Path) -> Result<()> {
    let context = Context::default();
    let (mut cases, mut references, mut lowered) = (Vec::new(), Vec::new(), Vec::<String>::new());
    let (mut count, mut exempt) = (0, 0);
    // The compiler is the same code for both widths, and emulators are slow.
    for found in spirloom_tests::cases()?.into_iter().filter(|case| case.route != "source-32") {
        let name = format!("{} ({})", found.name, found.route);
        let (mut case, buffers) = resolve(&context, &found).with_context(|| name.clone())?;
        let fits = case.launches.iter().all(|launch| launch.args.len() <= MAX_PARAMS);
        if LOWERED_ROUTES.contains(&&*found.route) && !case.launches.is_empty() && fits {
            case.lowered = Some(lower(&case, &mut lowered)?);
        }
        let reference = reference(&context, name, &case, &buffers)?;
        (count, exempt) = (count + 1, exempt + reference.buffers.iter().filter(|buffer| buffer.is_exempt).count());
        cases.extend(replay::framed(&case));
        references.extend(replay::framed(&reference));
    }
    fs::create_dir_all(folder.join("lowered"))?;
    let programs = (0..lowered.len()).map(|index| format!("spirloom::include_program!(\"{index}.rs\"),\n"));
    write_if_changed(&folder.join("lowered/programs.rs"), &format!("&[{}]", programs.collect::<String>()))?;
    for (index, source) in lowered.iter().enumerate() {
        write_if_changed(&folder.join(format!("lowered/{index}.rs")), source)?;
    }
    fs::write(folder.join("cases.bin"), cases)?;
    fs::write(folder.join("references.bin"), references)?;
    println!("{count} cases; {exempt} of their buffers depend on the order of atomics or on when a fault struck");
    Ok(())
}

/// Gives the program's place among `lowered`. One with global variables is not shared, as they keep their values.
fn lower(case: &Case, lowered: &mut Vec<String>) -> Result<usize> {
    let kernels: Vec<&str> = case.launches.iter().map(|launch| &*launch.kernel).collect();
    let source = Lowering::new(&case.module).with_constants(&case.constants).with_kernels(&kernels).to_rust()?;
    let is_stateless = spirloom::Program::build_specialized(&Context::default(), &case.module, &case.constants)?
        .global_memory_size()
        == 0;
    Ok(lowered.iter().position(|other| is_stateless && *other == source).unwrap_or_else(|| {
        lowered.push(source);
        lowered.len() - 1
    }))
}

/// Spares cargo a rebuild.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).ok().as_deref() != Some(text) {
        fs::write(path, text)?;
    }
    Ok(())
}

fn resolve(context: &Context, found: &spirloom_tests::Case) -> Result<(Case, Vec<job::Buffer>)> {
    let (mut job, module) = (Job::load(&found.job)?, found.spirv(context)?);
    if job.expects_build_failure() {
        return Ok((Case { module, ..Case::default() }, Vec::new()));
    }
    job.set_module(module);
    let plan = job.resolve(context)?;
    let buffers = plan.buffers.iter().map(|buffer| (buffer.data.bytes().to_vec().into(), buffer.read_only)).collect();
    let launches = plan.launches.iter().map(|one| launch(one, plan.buffers.len())).collect::<Result<_>>()?;
    let source = found.source()?;
    Ok((
        Case { module: plan.module, constants: plan.constants, lowered: None, buffers, launches, source },
        plan.buffers,
    ))
}

fn launch(launch: &job::Launch, buffers: usize) -> Result<Launch> {
    let widen = |sizes: &[usize]| sizes.iter().map(|&size| size as u64).collect();
    let args = launch.args.iter().map(|given| argument(given).with_context(|| format!("cannot record {given:?}")));
    let args: Vec<_> = args.collect::<Result<_>>()?;
    let is_given =
        |index| args.iter().any(|arg| matches!(*arg, Argument::Buffer(it) | Argument::Image(it, ..) if it == index));
    Ok(Launch {
        reachable: (0..buffers).filter(|&index| !is_given(index)).collect(),
        kernel: launch.kernel.clone(),
        global: widen(&launch.global),
        local: launch.local.as_deref().map(widen),
        offset: launch.offset.as_deref().map(widen),
        budget: launch.budget,
        args,
    })
}

fn argument(argument: &job::Argument) -> Option<Argument> {
    Some(match *argument {
        job::Argument::Buffer(buffer) => Argument::Buffer(buffer),
        job::Argument::Null => Argument::Null,
        job::Argument::Local(bytes) => Argument::Local(bytes),
        job::Argument::Value(ref bytes) => Argument::Value(bytes.clone().into()),
        job::Argument::Image(buffer, desc) => {
            let image_type = IMAGE_TYPES.iter().position(|&other| other == desc.image_type())?;
            let format = ImageFormat::all().position(|other| other == desc.format())?;
            Argument::Image(buffer, image_type, format, desc.size())
        }
        job::Argument::Sampler(sampler) => {
            let mut all = (0..ADDRESSINGS.len())
                .flat_map(|a| (0..FILTERS.len()).flat_map(move |f| [(false, a, f), (true, a, f)]));
            let (normalized, a, f) =
                all.find(|&(normalized, a, f)| Sampler::new(normalized, ADDRESSINGS[a], FILTERS[f]) == sampler)?;
            Argument::Sampler(normalized, a, f)
        }
        _ => return None,
    })
}

/// A buffer is exempt only if this machine gives other bytes at another width, and the case has a reason for that.
fn reference(context: &Context, name: String, case: &Case, buffers: &[job::Buffer]) -> Result<Reference> {
    let outcome = replay::run(context, case.clone());
    ensure!(!matches!(outcome.end, End::Unstarted(_)), "{name}: {:?}", outcome.end);
    let may_vary = matches!(outcome.end, End::Fault(_)) || has_atomics(&case.module);
    let widths = if may_vary { &[1, 8, 16, 128][..] } else { &[] };
    let others: Vec<_> =
        widths.iter().map(|&width| replay::run(&context.clone().with_chunk_width(width), case.clone())).collect();
    let buffers = buffers.iter().enumerate().map(|(index, buffer)| {
        let element = buffer.data.element();
        let floats = element.fields().iter().filter(|(_, number)| number.is_float());
        Contents {
            name: buffer.name.clone(),
            element_size: element.size(),
            floats: floats.map(|&(offset, number)| (offset, number.size())).collect(),
            is_exempt: others.iter().any(|other| other.buffers[index] != outcome.buffers[index]),
        }
    });
    let is_large = case.launches.iter().any(|launch| {
        let offset = |d: usize| launch.offset.as_ref().map_or(0, |offset| offset[d]);
        launch.global.iter().enumerate().any(|(d, size)| size.saturating_add(offset(d)) >= 1 << 31)
    });
    Ok(Reference { name, buffers: buffers.collect(), outcome, is_large, is_lowered: case.lowered.is_some() })
}

/// Whether a module has an instruction from `OpAtomicLoad` to `OpAtomicXor`, or imports an atomic function.
fn has_atomics(module: &[u8]) -> bool {
    let mut words = module.as_chunks::<4>().0.get(5..).unwrap_or_default();
    while let Some(first) = words.first().map(|&word| u32::from_le_bytes(word)) {
        if (227..=242).contains(&(first & 0xffff)) {
            return true;
        }
        words = words.get((first >> 16).max(1) as usize..).unwrap_or_default();
    }
    module.windows(4).any(|text| text == b"atom")
}
