//! Runs the corpus under each observer. Probes must not change a result, and a correct kernel must get no report.

use libtest_mimic::{Arguments, Failed, Trial};
use spirloom::Context;
use spirloom::check::{Checker, Class, Console, Debugger, Observer, Profiler};
use spirloom_job::Job;
use spirloom_tests::Case;

/// The cases that do on purpose what OpenCL or Vulkan leaves undefined, with what is found in them unless a compiler removed it.
const UNDEFINED: &[(&str, Class)] = &[
    ("async_copy/copies.there_and_back.past_the_end", Class::OutOfBounds),
    ("barrier/control.until_settled.", Class::SameValueRace),
    ("control/masked.guarded_stores", Class::SameValueRace),
    ("convert/to_integer.casts", Class::ConversionRange),
    ("integer/division.on_char4.undefined", Class::DivisionByZero),
    ("integer/division.on_int.undefined", Class::DivisionByZero),
    ("integer/division.on_long.undefined", Class::DivisionByZero),
    ("integer/division.on_short2.undefined", Class::DivisionByZero),
    ("integer/divisors.by_uniform.0", Class::DivisionByZero),
    ("integer/raw_operations", Class::UnsetValue),
    ("memory/local.never_written", Class::UnsetValue),
    ("private/addresses.never_written", Class::UnsetValue),
    ("shader/polling", Class::DataRace),
    ("shader/races.between_groups", Class::DataRace),
    ("shader/races.buffer", Class::DataRace),
    ("shader/races.shared", Class::DataRace),
    ("sub_group/uniform.stray", Class::OutOfBounds),
    ("waiting/flags.whole_struct", Class::DataRace),
];

fn main() {
    let cases = spirloom_tests::cases().expect("the corpus can be read");
    let cases = cases.into_iter().filter(|case| !case.name.contains("fault/") && case.route != "source-32");
    let trials = cases.map(|case| Trial::test(format!("{}::{}", case.name, case.route), move || run(&case)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

fn run(case: &Case) -> Result<(), Failed> {
    let mut job = Job::load(&case.job)?;
    job.set_module(case.spirv(&Context::default().for_observer(&Checker::new()))?);
    if ["source-64", "clang15-O0-64", "spirv-as", "glslang", "glslang-debug", "naga", "slang"].contains(&&*case.route) {
        let (mut profiler, mut debugger) = (Profiler::new(), Debugger::new(Box::new(Tour(0))));
        for observer in [&mut profiler as &mut dyn Observer, &mut debugger] {
            let outcome = job.clone().run_observed(&Context::default(), &mut (), observer)?;
            if !outcome.passed() {
                return Err(format!("under the profiler or debugger: {:?} {:?}", outcome.fault, outcome.unmet).into());
            }
        }
        if profiler.html().contains("NaN%") || profiler.to_string().contains("NaN%") {
            return Err("the profile divides by zero".into());
        }
    }
    let mut checker = Checker::new();
    let outcome = job.run_observed(&Context::default(), &mut (), &mut checker)?;

    let wanted = UNDEFINED.iter().find(|(name, _)| case.name.starts_with(name)).map(|&(_, class)| class);
    let (found, others): (Vec<_>, _) = checker.take_findings().into_iter().partition(|it| Some(it.class()) == wanted);
    let mut problems: Vec<String> = others.iter().map(ToString::to_string).collect();
    if found.is_empty() && ["O0", "source", "glsl"].iter().any(|part| case.route.contains(part)) {
        problems.extend(wanted.map(|class| format!("{} is not found", class.name())));
    }
    // The checker reports a stray access and goes on, where these jobs expect a fault.
    if wanted != Some(Class::OutOfBounds) {
        problems.extend(outcome.unexpected_fault().map(ToString::to_string));
        problems.extend(outcome.unmet.iter().map(ToString::to_string));
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.join("\n").into()) }
}

/// Looks at everything for a few steps, and then lets the launch go.
struct Tour(usize);

impl Console for Tour {
    fn read(&mut self, _: &spirloom::check::Completions) -> Option<String> {
        const COMMANDS: [&str; 7] = ["info locals", "backtrace", "step", "info items", "stepi", "step", "reverse-step"];
        self.0 += 1;
        Some(if self.0 > 3 * COMMANDS.len() { "detach" } else { COMMANDS[self.0 % COMMANDS.len()] }.into())
    }

    fn write(&mut self, _: &str) {}

    fn complain(&mut self, text: &str) {
        panic!("{text}");
    }
}
