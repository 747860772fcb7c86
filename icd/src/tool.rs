//! The checker, the profiler or the debugger, when the environment asks for one. It sees every launch of the process,
//! one at a time, and speaks on standard error.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use opencl_sys::*;
use serde_json::{Value, json};
use spirloom::check::{Checker, Class, Completions, Console, Debugger, Ending, Observer, Profiler, printable};

use crate::settings::{SETTINGS, read};
use crate::system::{self, Storage, tell_user};
use crate::{lock, objects};

/// The kinds of object that can leak, by their errors, with their names and the functions that release them.
const KINDS: [(cl_int, &str, &str); 7] = [
    (CL_INVALID_CONTEXT, "cl_context", "clReleaseContext"),
    (CL_INVALID_COMMAND_QUEUE, "cl_command_queue", "clReleaseCommandQueue"),
    (CL_INVALID_MEM_OBJECT, "cl_mem", "clReleaseMemObject"),
    (CL_INVALID_SAMPLER, "cl_sampler", "clReleaseSampler"),
    (CL_INVALID_PROGRAM, "cl_program", "clReleaseProgram"),
    (CL_INVALID_KERNEL, "cl_kernel", "clReleaseKernel"),
    (CL_INVALID_EVENT, "cl_event", "clReleaseEvent"),
];

enum Tool {
    Check { checker: Box<Checker>, finds_leaks: bool },
    Profile(Profiler),
    Debug(Box<Debugger>),
}

struct Session {
    tool: Mutex<Tool>,
    is_checking: bool,
    /// A child that was forked has a copy of everything, and nothing of its own to report.
    process: u32,
    /// Where findings are also written.
    log: Option<PathBuf>,
    /// Where the profile's page goes.
    page: Option<PathBuf>,
    /// Where `spirloom exec` collects the profiles.
    profiles: Option<PathBuf>,
}

static SESSION: OnceLock<Session> = OnceLock::new();

impl Tool {
    fn observer(&mut self) -> &mut dyn Observer {
        match self {
            Self::Check { checker, .. } => &mut **checker,
            Self::Profile(profiler) => profiler,
            Self::Debug(debugger) => &mut **debugger,
        }
    }
}

fn path(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}

/// Starts the tool that the environment names, if any, and gives the engine's settings for it.
pub fn start(engine: spirloom::Context) -> spirloom::Context {
    let is_on = |name| read(name, "1 or 0", |value| ["0", "1"].iter().position(|&it| it == value)) == Some(1);
    let wanted = ["SPIRLOOM_CHECK", "SPIRLOOM_PROFILE", "SPIRLOOM_DEBUG"].map(is_on);
    if wanted.iter().filter(|&&is_wanted| is_wanted).count() > 1 {
        tell_user("warning: using only the first of SPIRLOOM_CHECK, SPIRLOOM_PROFILE and SPIRLOOM_DEBUG");
    }
    let mut tool = match wanted {
        [true, ..] => {
            let classes = |names: &str| names.split(',').map(|name| Class::named(name.trim())).collect();
            let allowed: Vec<Class> =
                read("SPIRLOOM_ALLOW", "classes such as `data-race,leak`", classes).unwrap_or_default();
            let checker = Box::new(allowed.iter().copied().fold(Checker::new(), Checker::allow));
            Tool::Check { checker, finds_leaks: !allowed.contains(&Class::Leak) }
        }
        [_, true, _] => Tool::Profile(Profiler::new()),
        [.., true] => Tool::Debug(Box::new(Debugger::new(Box::new(Lines::open())))),
        _ => return engine,
    };
    let engine = engine.for_observer(tool.observer());
    let (log, page) = (path("SPIRLOOM_CHECK_LOG"), path("SPIRLOOM_PROFILE_HTML"));
    let is_checking = matches!(tool, Tool::Check { .. });
    let (process, profiles) = (std::process::id(), path("SPIRLOOM_EXEC_PROFILES"));
    SESSION.get_or_init(|| Session { tool: Mutex::new(tool), is_checking, process, log, page, profiles });
    system::at_exit(finish);
    engine
}

pub fn is_on() -> bool {
    SESSION.get().is_some()
}

/// Whether buffers' read-only and write-only flags are held against kernels.
pub fn is_checking() -> bool {
    SESSION.get().is_some_and(|session| session.is_checking)
}

/// Lets the checker, if there is one, follow what becomes of the bytes of a new memory object.
pub fn follow(storage: Storage, is_written: bool) -> crate::Result<Storage> {
    if is_checking() { storage.noted(is_written) } else { Ok(storage) }
}

/// Runs a launch that is given `memory` with the tool, if there is one, and reports what it finds.
pub fn observe<'a, T>(
    memory: impl Iterator<Item = &'a Storage>,
    launch: impl FnOnce(Option<&mut dyn Observer>) -> T,
) -> T {
    let Some(session) = SESSION.get() else { return launch(None) };
    let mut tool = lock(&session.tool);
    if let Tool::Check { checker, .. } = &mut *tool {
        checker.set_mappings(memory.filter_map(Storage::notes).flat_map(|notes| notes.mappings()).collect());
    }
    let outcome = launch(Some(tool.observer()));
    match &mut *tool {
        Tool::Check { checker, .. } => {
            checker.take_findings().iter().for_each(|it| session.report(&it.to_string(), it.json()))
        }
        Tool::Debug(debugger) => {
            if debugger.take_ending() == Some(Ending::Restart) {
                tell_user("warning: the debugger cannot run a program again; it has only ended this launch");
            }
        }
        Tool::Profile(_) => {}
    }
    outcome
}

/// Makes `spirloom exec` fail, if this process is its program or a descendant of that. It takes a line of JSON with the
/// text of each report, and the finding unless it is of a fault.
pub fn tell_exec(rendered: &str, finding: Value) {
    if let Some(file) = &SETTINGS.findings {
        add_line(file, &json!({ "rendered": rendered, "finding": finding }));
    }
}

/// Adds to a file of `spirloom exec`. It is not made: if it has gone, so has `exec`.
fn add_line(file: &Path, line: &Value) {
    _ = OpenOptions::new().append(true).open(file).and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()));
}

impl Session {
    fn report(&self, text: &str, finding: Value) {
        tell_user(text);
        tell_exec(text, finding);
        if let Some(log) = &self.log {
            let file = OpenOptions::new().create(true).append(true).open(log);
            if let Err(error) = file.and_then(|mut file| file.write_all(format!("{text}\n\n").as_bytes())) {
                tell_user(&format!("warning: cannot write {}: {error}", log.display()));
            }
        }
    }

    fn report_leaks(&self, held: &BTreeMap<cl_int, usize>) {
        let leaked = || KINDS.iter().filter_map(|(kind, name, release)| Some((held.get(kind)?, name, release)));
        if leaked().next().is_some() {
            let counts: Vec<String> = leaked().map(|(count, name, _)| format!("{count} `{name}`")).collect();
            let calls: Vec<String> = leaked().map(|(_, _, release)| format!("`{release}`")).collect();
            let (class, message) =
                (Class::Leak.name(), format!("OpenCL objects were never released: {}", counts.join(", ")));
            let help = format!("call {} once for each creation or retention", calls.join(", "));
            let finding =
                json!({ "class": class, "severity": "warning", "message": message, "help": help, "marks": [] });
            self.report(&format!("warning[{class}]: {message}\n  = help: {help}"), finding);
        }
    }
}

/// The process is ending. Another thread may be in the middle of a launch, and is not waited for.
fn finish() {
    let Some(session) = SESSION.get().filter(|session| session.process == std::process::id()) else { return };
    match session.tool.try_lock().as_deref() {
        Ok(Tool::Check { finds_leaks: true, .. }) => session.report_leaks(&objects::held_by_client()),
        Ok(Tool::Profile(profiler)) if !profiler.to_string().is_empty() => {
            match &session.profiles {
                Some(file) => add_line(file, &profiler.json_part()),
                None => tell_user(&profiler.to_string()),
            }
            if let Some(page) = &session.page {
                let written = std::fs::write(page, profiler.html());
                tell_user(&written.map_or_else(
                    |error| format!("warning: cannot write {}: {error}", page.display()),
                    |()| format!("wrote {}", page.display()),
                ));
            }
        }
        _ => {}
    }
}

/// The debugger's commands, from a file or the terminal. Standard input belongs to the program.
struct Lines {
    input: Option<BufReader<File>>,
    is_script: bool,
}

impl Lines {
    fn open() -> Self {
        let script = path("SPIRLOOM_DEBUG_COMMANDS");
        let name = script.clone().unwrap_or_else(|| if cfg!(windows) { "CONIN$" } else { "/dev/tty" }.into());
        let refused = |error| tell_user(&format!("warning: cannot read commands from {}: {error}", name.display()));
        Self { input: File::open(&name).map(BufReader::new).map_err(refused).ok(), is_script: script.is_some() }
    }
}

impl Console for Lines {
    /// When the commands run out, the program goes on by itself.
    fn read(&mut self, _: &Completions) -> Option<String> {
        _ = write!(std::io::stderr(), "(spirloom) ");
        let mut lines = self.input.iter_mut().flat_map(|input| input.lines().map_while(Result::ok));
        let line = lines.find(|line| !self.is_script || line.trim().chars().next().is_some_and(|c| c != '#'));
        let is_typed = line.is_some() && !self.is_script;
        let line = line.unwrap_or_else(|| "detach".into());
        if !is_typed {
            self.write(&printable(&line));
        }
        Some(line)
    }

    fn write(&mut self, text: &str) {
        _ = writeln!(std::io::stderr(), "{text}");
    }

    fn complain(&mut self, text: &str) {
        self.write(&format!("error: {text}"));
    }
}
