//! What a user pays besides the kernel's own work: start-up, a launch, a large build, and working memory.

use spirloom::{Arg, Buffer, NdRange, Program, Queue};

use crate::harness::{Bench, Mode, Result, best_time, context};
use crate::{Filter, race, synthetic};

pub fn report(filter: &Filter) -> Result<()> {
    type Measure = fn() -> Result<()>;
    let measures: [(&str, Measure); 4] =
        [("first_result", first_result), ("launch", launch), ("build", build), ("memory", memory)];
    measures.into_iter().filter(|(name, _)| filter.accepts("overheads", name)).try_for_each(|(_, measure)| measure())
}

fn race_program(name: &'static str) -> Result<Program> {
    let [module, _] = Bench { folder: race::FOLDER, name, mode: Mode::Steady }.modules()?;
    Ok(Program::build(&context(), &module)?)
}

fn first_result() -> Result<()> {
    println!("\nFrom SPIR-V bytes to the first result, on a tiny range\n{:16}{:>10}{:>10}", "", "-O0 ms", "-O2 ms");
    for &(name, workload) in race::WORKLOADS {
        let timing = workload(&Bench { folder: race::FOLDER, name, mode: Mode::FirstResult })?;
        let [o0, o2] = timing.modules.map(|time| time.as_secs_f64() * 1e3);
        println!("{name:16}{o0:10.3}{o2:10.3}");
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
            Ok(best_time(|| Ok(Program::build(&context(), &module).map(drop)?))?.as_secs_f64() * 1e3)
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
