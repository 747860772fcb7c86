//! Times kernels on one thread beside plain Rust loops, and measures what a build and a launch cost.
//!
//! `cargo bench -- saxpy varied/` runs what has one of those words in its name.

mod data;
mod harness;
mod overheads;
mod race;
mod synthetic;
mod varied;

use std::process::ExitCode;

use harness::{Bench, Mode, Result, Timing, Workload, milliseconds};

/// The words of the command line that choose what runs.
struct Filter(Vec<String>);

impl Filter {
    fn accepts(&self, group: &str, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|word| format!("{group}/{name}").contains(word))
    }
}

fn main() -> ExitCode {
    // `cargo test --all-targets` starts this program too, unoptimised and without the flag.
    if !std::env::args().any(|arg| arg == "--bench") {
        return ExitCode::SUCCESS;
    }
    let filter = Filter(std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect());
    println!("One thread, {}. Each time is the best of several runs.", spirloom::Device::default().simd());
    let outcomes = [
        overheads::report(&filter),
        table("varied", varied::FOLDER, varied::WORKLOADS, Mode::Steady, &filter),
        table("race", race::FOLDER, race::WORKLOADS, Mode::Steady, &filter),
        table("shaders", race::FOLDER, race::SHADERS, Mode::Shaders, &filter),
    ];
    let errors: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    errors.iter().for_each(|error| eprintln!("error: {error}"));
    if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Prints a row for each kernel as it is measured. A kernel that fails does not stop the others.
fn table(
    group: &str,
    folder: &'static str,
    workloads: &[(&'static str, Workload)],
    mode: Mode,
    filter: &Filter,
) -> Result<()> {
    let chosen: Vec<_> = workloads.iter().filter(|(name, _)| filter.accepts(group, name)).collect();
    if chosen.is_empty() {
        return Ok(());
    }
    let routes = if mode == Mode::Shaders { ["kernel", "GLSL", "-O"] } else { ["source", "-O0", "-O2"] };
    let times = routes.map(|route| format!("{route:>7} ms")).concat();
    println!("\n{group:16}{times}{:>10}{}", "Rust ms", routes.map(|route| format!("{route:>8} / Rust")).concat());
    let mut ratios = Vec::new();
    for &&(name, workload) in &chosen {
        match workload(&Bench { folder, name, mode }) {
            Ok(Timing { modules, native }) => {
                let [own, o0, o2, rust] = [modules[0], modules[1], modules[2], native].map(milliseconds);
                let row @ [a, b, c] = [own, o0, o2].map(|time| time / rust);
                println!("{name:16}{own:10.3}{o0:10.3}{o2:10.3}{rust:10.3}{a:15.2}{b:15.2}{c:15.2}");
                ratios.push(row);
            }
            Err(error) => println!("{name:16}FAILED: {error}"),
        }
    }
    if ratios.len() < chosen.len() {
        return Err(format!("{} of the {group} kernels failed", chosen.len() - ratios.len()).into());
    }
    let mean = |column: usize| (ratios.iter().map(|row| row[column].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("{:56}{:15.2}{:15.2}{:15.2}", "geometric mean", mean(0), mean(1), mean(2));
    Ok(())
}
