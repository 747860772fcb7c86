//! Builds a module and runs its kernels under a budget, with settings and arguments that come from a seed.

use std::cell::Cell;

use fastrand::Rng;
use spirloom::check::{Checker, Completions, Console, Debugger, Observer, Profiler};
use spirloom::{
    Access, Addressing, Arg, Context, Error, Filter, Image, ImageDesc, ImageFormat, KernelInfo, NdRange, OutOfBounds,
    ParamKind, Program, Queue, Sampler, Status,
};

const BUDGET: u64 = 200_000;
const IMAGE_BYTES: usize = 3 * 3 * 3 * 16;

/// Runs a few of the debugger's commands, and then lets the launch go.
struct Script(Rng, usize);

impl Console for Script {
    fn read(&mut self, completions: &Completions) -> Option<String> {
        self.1 = self.1.checked_sub(1)?;
        let name = self.0.choice(&completions.names).map_or("1", String::as_str);
        let with_name =
            ["print NAME", "print *NAME", "print NAME[1]", "watch NAME", "watch *NAME", "x NAME", "table NAME"];
        let alone = ["next", "step", "stepi", "finish", "continue", "info locals", "backtrace", "list", "up"];
        let changing = ["set NAME = -1", "set *NAME = 7", "set NAME += 1", "print ((ulong *)NAME)[1] >> NAME"];
        let others = ["reverse-next", "reverse-stepi", "reverse-continue", "until", "info memory"];
        Some(pick(&mut self.0, &[&with_name[..], &alone, &changing, &others].concat()).replace("NAME", name))
    }

    fn write(&mut self, _: &str) {}

    fn complain(&mut self, _: &str) {}
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn exercise(module: &[u8], seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let context = crate::context()
        .with_chunk_width(pick(rng, &[0, 0, 0, 1, 13, 16, 40]))
        .with_simd(rng.bool())
        .with_optimizer(rng.u8(..4) != 0)
        .with_out_of_bounds(pick(rng, &[OutOfBounds::Fault, OutOfBounds::ZeroReads, OutOfBounds::Ignore]));
    match rng.u8(..10) {
        0 => {
            let mut checker = Checker::new();
            run_all(context, module, rng, Some(&mut checker));
            checker.take_findings().iter().for_each(|finding| assert!(!finding.to_string().is_empty()));
        }
        1 => {
            let mut profiler = Profiler::new();
            run_all(context, module, rng, Some(&mut profiler));
            std::hint::black_box((profiler.to_string(), profiler.html()));
        }
        2 => {
            let mut debugger = Debugger::new(Box::new(Script(rng.fork(), 12)));
            run_all(context, module, rng, Some(&mut debugger));
        }
        _ => run_all(context, module, rng, None),
    }
}

fn run_all(context: Context, module: &[u8], rng: &mut Rng, mut observer: Option<&mut dyn Observer>) {
    let context = observer.as_deref().map_or(context.clone(), |observer| context.for_observer(observer));
    let Some(program) = crate::build(&context, module) else { return };
    for info in program.kernels().take(2) {
        if let Err(error) = run(&context, &program, info, rng, observer.as_deref_mut().map(|it| it as _)) {
            assert!(!error.to_string().is_empty());
        }
    }
}

/// Each is an allocation of its own, so that the sanitiser sees an access just past either end.
fn memory_for(kind: ParamKind, rng: &mut Rng) -> Vec<u8> {
    let len = match kind {
        ParamKind::Value(value) => value.size(),
        ParamKind::Image(..) => IMAGE_BYTES,
        _ => pick(rng, &[0, 7, 255, 256, 1024, 1024, 4100, 4100]),
    };
    // Small numbers make likely indices and counts.
    let (stride, most) = pick(rng, &[(4, 3), (4, 70), (8, 40), (1, 255)]);
    (0..len).map(|at| if at % stride == 0 { rng.u8(..=most) } else { 0 }).collect()
}

fn range_for(info: &KernelInfo, rng: &mut Rng) -> NdRange {
    let groups = [[1, 1, 1], [16, 1, 1], [37, 1, 1], [64, 1, 1], [8, 8, 1], [3, 2, 5], [1, 20, 1]];
    let local = info.required_work_group_size().unwrap_or(pick(rng, &groups));
    let counts = pick(rng, &[[1, 1, 1], [3, 1, 1], [2, 2, 1]]);
    let range = NdRange::new([0, 1, 2].map(|axis| local[axis] * counts[axis]));
    match rng.u8(..6) {
        0 => range,
        1 => range.with_local(local).with_offset([pick(rng, &[5, 0x7fff_fff0, 0xffff_ff00]), 0, 0]),
        2 => range.with_local([local[0] + 3, local[1], local[2]]).non_uniform(),
        _ => range.with_local(local),
    }
}

pub fn run(
    context: &Context,
    program: &Program,
    info: &KernelInfo,
    rng: &mut Rng,
    observer: Option<&mut dyn Observer>,
) -> Result<(), Error> {
    let mut memories: Vec<Vec<u8>> = info.params().iter().map(|param| memory_for(param.kind(), rng)).collect();
    let values = memories.clone();
    let cells: Vec<_> = memories.iter_mut().map(|bytes| Cell::from_mut(&mut bytes[..]).as_slice_of_cells()).collect();
    let image = |(param, &cells): (&spirloom::Param, _)| {
        let ParamKind::Image(kind, _) = param.kind() else { return None };
        let axes = kind.dimensions() + usize::from(kind.is_array());
        let size = [0, 1, 2].map(|axis| if axis < axes { 3 } else { 1 });
        // A shader refuses integers where it declares floats, and the reverse.
        let is_integer = |format: ImageFormat| format.data_type.is_integer();
        let fits = |&format: &ImageFormat| {
            ImageFormat::declared_by(param).is_none_or(|it| is_integer(it) == is_integer(format))
        };
        let all = ImageFormat::all().filter(fits).map(|format| ImageDesc::new(kind, format, size));
        Image::from_memory(pick(rng, &all.filter(|desc| desc.suits(kind)).collect::<Vec<_>>()), cells).ok()
    };
    let images: Vec<Option<Image>> = info.params().iter().zip(&cells).map(image).collect();

    let mut kernel = program.kernel(info.name())?;
    for (index, param) in info.params().iter().enumerate() {
        match (param.kind(), &images[index]) {
            (_, Some(image)) => kernel.set_arg(index, image),
            (ParamKind::Value(_), _) => kernel.set_arg(index, Arg::bytes(&values[index])),
            (ParamKind::Local(_), _) => kernel.set_arg(index, Arg::local(values[index].len() + 1)),
            (ParamKind::Sampler, _) => {
                let addressing = pick(rng, &[Addressing::None, Addressing::Clamp, Addressing::MirroredRepeat]);
                kernel
                    .set_arg(index, Sampler::new(rng.bool(), addressing, pick(rng, &[Filter::Nearest, Filter::Linear])))
            }
            _ => match rng.u8(..24) {
                0 => kernel.set_arg(index, Arg::null()),
                1 => kernel.set_arg(index, Arg::memory(cells[index], Access::ReadOnly)),
                2 => kernel.set_arg(index, Arg::memory(cells[0], Access::ReadWrite)),
                _ => kernel.set_arg(index, Arg::memory(cells[index], Access::ReadWrite)),
            },
        }?;
    }

    let (mut queue, mut printed) = (Queue::new(context), 0);
    let mut count = |text: &[u8]| printed += text.len();
    let mut launch = queue.start(&kernel, range_for(info, rng))?.with_budget(BUDGET).with_printf(&mut count);
    if let Some(observer) = observer {
        launch = launch.with_observer(observer, &|_| None)?;
    }
    let slice = pick(rng, &[500, u64::MAX]);
    while launch.advance(slice)? == Status::Running {}
    drop(launch);
    assert!(printed <= context.device().printf_limit());
    Ok(())
}
