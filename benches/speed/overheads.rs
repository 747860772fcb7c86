//! What a user pays besides the kernel's own work: start-up, a launch, a large build, and working memory.

use std::process::{Command, Stdio};
use std::time::Instant;

use spirloom::{Arg, Buffer, NdRange, Program, Queue};

use crate::harness::{Bench, Mode, Result, best_time, context, milliseconds};
use crate::{Filter, race, synthetic};

pub fn report(filter: &Filter) -> Result<()> {
    type Measure = fn() -> Result<()>;
    let measures: [(&str, Measure); 5] =
        [("source", source), ("first_result", first_result), ("launch", launch), ("build", build), ("memory", memory)];
    measures.into_iter().filter(|(name, _)| filter.accepts("overheads", name)).try_for_each(|(_, measure)| measure())
}

fn race_program(name: &'static str) -> Result<Program> {
    Bench { folder: race::FOLDER, name, mode: Mode::Steady }.builder("source")?()
}

/// This comes first, so that the first kernel finds the compiler as cold as a new process does.
fn source() -> Result<()> {
    println!("\nOne build from OpenCL C, beside clang 15 making only bitcode, where that is installed");
    println!("{:16}{:>10}{:>10}{:>8}", "", "ms", "clang ms", "ratio");
    for &(name, _) in race::WORKLOADS {
        let bench = Bench { folder: race::FOLDER, name, mode: Mode::Steady };
        let (build, start) = (bench.builder("source")?, Instant::now());
        build()?;
        let ours = milliseconds(start.elapsed());
        let mut clang = Command::new("clang-15");
        clang.args("-target spir64 -emit-llvm -c -O0 -o -".split(' ')).arg(bench.path("source")).stdout(Stdio::null());
        let theirs = best_time(|| if clang.status()?.success() { Ok(()) } else { Err("clang failed".into()) });
        let theirs = theirs.map_or(f64::NAN, milliseconds);
        println!("{name:16}{ours:10.3}{theirs:10.3}{:8.3}", ours / theirs);
    }
    let [small, large] = [200, 2000].map(|count| {
        let kernel =
            |n| format!("kernel void k{n}(global int *p) {{ for (int i = 0; i < {n}; i++) p[i] += i * *p; }}\n");
        let text: String = (0..count).map(kernel).collect();
        best_time(|| Ok(Program::build_source(&context(), &text).map(drop)?)).map(milliseconds)
    });
    println!("200 small kernels take {:.1} ms, and 2,000 take {:.1} ms", small?, large?);
    Ok(())
}

fn first_result() -> Result<()> {
    println!("\nFrom bytes to the first result, on a tiny range");
    println!("{:16}{:>10}{:>10}{:>10}", "", "source ms", "-O0 ms", "-O2 ms");
    for &(name, workload) in race::WORKLOADS {
        let timing = workload(&Bench { folder: race::FOLDER, name, mode: Mode::FirstResult })?;
        let [own, o0, o2] = timing.modules.map(milliseconds);
        println!("{name:16}{own:10.3}{o0:10.3}{o2:10.3}");
    }
    Ok(())
}

fn launch() -> Result<()> {
    const LAUNCHES: u32 = 1000;
    let (context, program) = (context(), race_program("saxpy")?);
    let (x, out) = (Buffer::from_slice(&context, &[3.0f32])?, Buffer::<f32>::zeroed(&context, 1)?);
    let mut kernel = program.kernel("saxpy")?;
    kernel.set_arg("a", 2.0f32)?;
    kernel.set_arg("x", &x)?;
    kernel.set_arg("y", &x)?;
    kernel.set_arg("out", &out)?;
    kernel.set_arg("n", 1i32)?;

    let mut queue = Queue::new(&context);
    let mut batch = || -> Result<()> { Ok((0..LAUNCHES).try_for_each(|_| queue.run(&kernel, 1).map(drop))?) };
    let time = best_time(&mut batch)? / LAUNCHES;
    let allocations = heap_use(batch)?.count_total;
    if out.to_vec() != [9.0] {
        return Err("one work-item of saxpy gave a wrong result".into());
    }
    println!("\nA launch of one work-item: {time:.2?}, and {allocations} allocations in {LAUNCHES} warm launches");
    Ok(())
}

fn build() -> Result<()> {
    println!("\nBuilding a module\n{:16}{:>14}{:>14}{:>8}", "instructions", "10,000 ms", "100,000 ms", "ratio");
    for &(name, shape) in synthetic::SHAPES {
        let [small, large] = [10_000, 100_000].map(|instructions| -> Result<f64> {
            let module = synthetic::module(shape, instructions)?;
            best_time(|| Ok(Program::build(&context(), &module).map(drop)?)).map(milliseconds)
        });
        let (small, large) = (small?, large?);
        println!("{name:16}{small:14.1}{large:14.1}{:8.1}", large / small);
    }
    Ok(())
}

/// Uses the kernel with barriers and local memory, whose state is the likeliest to grow with the range.
fn memory() -> Result<()> {
    let (context, program) = (context(), race_program("reduce")?);
    println!("\nPeak memory of a launch beyond its buffers");
    for items in [10_240, 1_024_000] {
        let (data, sums) = (Buffer::<f32>::zeroed(&context, items)?, Buffer::<f32>::zeroed(&context, items / 256)?);
        let mut kernel = program.kernel("reduce")?;
        kernel.set_arg("in", &data)?;
        kernel.set_arg("sums", &sums)?;
        kernel.set_arg("scratch", Arg::local(1024))?;
        let range = NdRange::new([items]).with_local([256]);
        let peak = heap_use(|| Ok(Queue::new(&context).run(&kernel, range).map(drop)?))?.bytes_max;
        println!("{items:>9} work-items: {peak} bytes");
    }
    Ok(())
}

fn heap_use(work: impl FnOnce() -> Result<()>) -> Result<allocation_counter::AllocationInfo> {
    let mut outcome = Ok(());
    let counted = allocation_counter::measure(|| outcome = work());
    outcome.map(|()| counted)
}
