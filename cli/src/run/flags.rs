//! Running a module with no job file. The flags are written out as a job, a line for each, so that both ways in share
//! one reader and one set of checks.

use std::path::Path;

use spirloom::{Context, KernelInfo, Param, ParamKind};
use spirloom_job::{
    ElementType, Error, Job, Module, Result, Suiting, constant, counted, find_kernel, is_writable, param_names,
    signature,
};

use crate::diagnostic::Diagnostic;
use crate::template::quoted;

pub const HELP: &str = "\
Arguments, in parameter order or as NAME=VALUE:
  3   2.5   1,2,3,4      a scalar; a vector or a struct
  3,7,5                  a buffer of these values
  zeros:1024             a buffer of zeros; a shape is written 480x640
  unset:1024             the same, but `check` reports the use of what no kernel has written
  fill:1024:7   range:1024[:START[:STEP]]   random:1024[:SEED[:MIN:MAX]]
  @data.npy              a buffer from a .npy, .csv, .png or .bin file
  uchar4:@in.png         any of those, with a type other than the parameter's
  local:4096   null      bytes of local memory; a null pointer
  linear,repeat          a sampler: a filter, an addressing mode, `normalized` or `unnormalized`

Example:
  spirloom run add.cl --kernel add --global 3 --arg 3,7,5 --arg 5,7,3 --arg zeros:3";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Running a module")]
pub struct Flags {
    /// The kernel; needed if the module has several
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<String>,
    /// The global size, x first: 1024 or 640,480
    #[arg(short, long, value_name = "SIZE")]
    global: Option<String>,
    /// Instead of --global, the number of work-groups
    #[arg(long, value_name = "SIZE", conflicts_with = "global")]
    groups: Option<String>,
    /// The work-group size
    #[arg(short, long, value_name = "SIZE")]
    local: Option<String>,
    /// The global offset
    #[arg(long, value_name = "SIZE")]
    offset: Option<String>,
    /// An argument; see below
    #[arg(short, long = "arg", value_name = "[NAME=]VALUE", allow_hyphen_values = true)]
    args: Vec<String>,
    /// Print a buffer, or save it [default: print each one that the kernel may write]
    #[arg(short, long, value_name = "NAME[=FILE]")]
    output: Vec<String>,
    /// What a buffer should end with, written as for --arg
    #[arg(short, long, value_name = "NAME=VALUE")]
    expect: Vec<String>,
    /// How far off --expect may be: absolute=1e-6,relative=1e-5,ulp=4
    #[arg(long, value_name = "LIMITS", requires = "expect")]
    tolerance: Option<String>,
    /// The most steps that the launch may take
    #[arg(long, value_name = "STEPS")]
    budget: Option<String>,
    /// A specialisation constant, by its id or its name
    #[arg(long, value_name = "ID=VALUE")]
    constant: Vec<String>,
    /// Build options for a .cl module
    #[arg(long, allow_hyphen_values = true)]
    options: Option<String>,
}

/// The lines of a job that was made from flags, each with the flag that it came from, if any.
#[derive(Default)]
pub struct Origins(Vec<(String, Option<String>)>);

impl Origins {
    fn push(&mut self, line: &str) {
        self.0.push((line.to_owned(), None));
    }

    fn push_flag(&mut self, flag: &str, value: &str, line: String) {
        self.0.push((line, Some(format!("in `--{flag} {value}`"))));
    }

    /// Points an error to the flag at fault rather than to a job that the user never saw.
    pub fn explain(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(position) = diagnostic.position.take_if(|_| !self.0.is_empty()) {
            diagnostic.notes.extend(self.0.get(position.line - 1).and_then(|line| line.1.clone()));
            if let Some(help) = diagnostic.help.as_mut().filter(|help| help.contains("`csv = ")) {
                *help += " (in a job file, which `spirloom inspect MODULE --job` starts)";
            }
        }
        diagnostic
    }
}

impl Flags {
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    /// The job that the flags describe. Its lines are left in `lines`.
    pub fn job(&self, path: &Path, context: &Context, lines: &mut Origins) -> Result<Job> {
        let module = Module::load(context, path, self.options.as_deref().unwrap_or(""))?;
        let program = module.build(context, &constants(&self.constant, &module, context)?)?;
        let kernel = find_kernel(&program, self.kernel.as_deref())?;
        if self.global.is_none() && self.groups.is_none() {
            let help = "say how many work-items to run, as in `--global 1024`, or how many `--groups`";
            return Err(Error::new("running a module needs `--global`").with_help(help));
        }
        lines.push(&format!("module = {}", quoted(&path.to_string_lossy())));
        for constant in &self.constant {
            let (id, value) = pair("constant", constant, "ID=VALUE")?;
            lines.push_flag("constant", constant, format!("constants.{} = {}", quoted(id), quoted(value)));
        }
        self.write_launch(kernel, lines)?;
        self.write_expectations(lines)?;
        let text: Vec<&str> = lines.0.iter().map(|line| line.0.as_str()).collect();
        let mut job = Job::parse(&text.join("\n"), "")?;
        job.set_module(module);
        Ok(job)
    }

    fn write_launch(&self, kernel: &KernelInfo, lines: &mut Origins) -> Result<()> {
        let names = param_names(kernel);
        let (mut arguments, mut writable) = (Vec::new(), Vec::new());
        for ((param, name), given) in kernel.params().iter().zip(&names).zip(self.in_order(kernel, &names)?) {
            let Some((flag, value)) = given else { continue };
            let (argument, buffer) = argument(param, name, value)?;
            if let Some(buffer) = buffer {
                lines.push_flag("arg", flag, format!("buffers.{} = {{ {buffer} }}", quoted(name)));
                writable.extend(is_writable(param).then(|| name.clone()));
            }
            arguments
                .push((flag, if kernel.is_shader() { format!("{} = {argument}", quoted(name)) } else { argument }));
        }

        lines.push("[[launch]]");
        lines.push(&format!("kernel = {}", quoted(kernel.name())));
        for (key, size) in
            [("global", &self.global), ("groups", &self.groups), ("local", &self.local), ("offset", &self.offset)]
        {
            size.iter().for_each(|size| lines.push_flag(key, size, format!("{key} = {}", shape(size))));
        }
        self.budget.iter().for_each(|steps| lines.push_flag("budget", steps, format!("budget = {}", quoted(steps))));
        // A shader's go by name, since some may be left out.
        let [open, comma, close] = if kernel.is_shader() { ["[launch.args]", "", ""] } else { ["args = [", ",", "]"] };
        lines.push(open);
        arguments.into_iter().for_each(|(flag, argument)| lines.push_flag("arg", flag, argument + comma));
        lines.push(close);

        for output in if self.output.is_empty() && self.expect.is_empty() { &writable } else { &self.output } {
            let (name, file) =
                output.split_once('=').map_or((output.as_str(), None), |(name, file)| (name, Some(file)));
            lines.push("[[output]]");
            lines.push_flag("output", output, format!("buffer = {}", quoted(name)));
            file.iter().for_each(|file| lines.push_flag("output", output, format!("file = {}", quoted(file))));
        }
        Ok(())
    }

    fn write_expectations(&self, lines: &mut Origins) -> Result<()> {
        for expect in &self.expect {
            let (name, value) = pair("expect", expect, "NAME=VALUE")?;
            lines.push("[[expect]]");
            lines.push_flag("expect", expect, format!("buffer = {}", quoted(name)));
            lines.push_flag("expect", expect, contents(value)?.1);
            for limit in self.tolerance.iter().flat_map(|limits| limits.split(',')) {
                let (key, value) = pair("tolerance", limit, "absolute=, relative= or ulp= and a number")?;
                lines.push_flag("tolerance", limit, format!("tolerance.{} = {}", quoted(key), quoted(value)));
            }
        }
        Ok(())
    }

    /// The flag and its value for each parameter. Those without a name fill the gaps between those with one.
    fn in_order(&self, kernel: &KernelInfo, names: &[String]) -> Result<Vec<Option<(&str, &str)>>> {
        let declared = |message: String| Error::new(message).with_help(format!("the kernel is {}", signature(kernel)));
        let mut slots = vec![None; names.len()];
        let mut unnamed = Vec::new();
        for flag in self.args.iter().map(String::as_str) {
            // An `=` after an `@` is part of a file's name.
            let Some((name, value)) = flag.split_once('=').filter(|(name, _)| !name.contains('@')) else {
                unnamed.push((flag, flag));
                continue;
            };
            let index = names.iter().position(|known| known == name).or_else(|| kernel.position_of(name));
            let index = index.ok_or_else(|| Error::unknown("parameter", name, names.iter().map(String::as_str)))?;
            if slots[index].replace((flag, value)).is_some() {
                return Err(Error::new(format!("`{name}` is given twice")));
            }
        }
        if self.args.len() > names.len() {
            let takes = counted(names.len(), "argument");
            return Err(declared(format!("`{}` takes {takes}, not {}", kernel.name(), self.args.len())));
        }
        let mut unnamed = unnamed.into_iter();
        let filled = slots.into_iter().map(|slot| slot.or_else(|| unnamed.next())).zip(names).zip(kernel.params());
        let check = |((slot, name), param): ((Option<_>, _), &Param)| match slot {
            None if !param.is_optional() => Err(declared(format!("no `--arg` is given for `{name}`"))),
            _ => Ok(slot),
        };
        filled.map(check).collect()
    }
}

/// The id and the bits that each `--constant` gives.
pub fn constants(flags: &[String], module: &Module, context: &Context) -> Result<Vec<(u32, u64)>> {
    let declared = if flags.is_empty() { Vec::new() } else { module.constants(context)? };
    let read = |flag: &String| {
        let (key, value) = pair("constant", flag, "ID=VALUE")?;
        constant(key, value.trim(), &declared).map_err(|error| error.prefixed(format_args!("in `--constant {flag}`")))
    };
    flags.iter().map(read).collect()
}

fn pair<'a>(flag: &str, text: &'a str, form: &str) -> Result<(&'a str, &'a str)> {
    text.split_once('=')
        .ok_or_else(|| Error::new(format!("`--{flag} {text}` has no `=`")).with_help(format!("write {form}")))
}

/// A TOML list of the numbers in `text`. Quoting them leaves all checking to the job's reader.
fn list(text: &str) -> String {
    let numbers: Vec<String> = text.trim_matches(['[', ']']).split(',').map(quoted).collect();
    format!("[{}]", numbers.join(", "))
}

fn shape(text: &str) -> String {
    list(&if text.starts_with("0x") { text.to_owned() } else { text.replace('x', ",") })
}

/// The argument in a job's terms, and the keys of the buffer that it needs.
fn argument(param: &Param, name: &str, value: &str) -> Result<(String, Option<String>)> {
    let buffer = |value| {
        let (ty, value) = match str::split_once(value, ':') {
            Some((ty, value)) if ElementType::named(ty).is_ok() => (quoted(ty), value),
            _ => (Suiting::of(param, 1).ty, value),
        };
        let (size, source) = contents(value)?;
        let size = size.map_or(String::new(), |size| format!("shape = {}, ", shape(size)));
        Ok::<_, Error>((Some(format!("type = {ty}, {size}{source}")), ty))
    };
    Ok(match param.kind() {
        ParamKind::Global(_) | ParamKind::Constant(_) if value == "null" => ("{ null = true }".to_owned(), None),
        ParamKind::Global(_) | ParamKind::Constant(_) => (quoted(name), buffer(value)?.0),
        ParamKind::Local(_) => (format!("{{ local = {} }}", quoted(value.trim_start_matches("local:"))), None),
        ParamKind::Image(..) => {
            let (keys, ty) = buffer(value)?;
            let component = ElementType::named(ty.trim_matches('"'))?.component().filter(|_| param.binding().is_none());
            let channel = match component.map(|component| component.name()) {
                Some("uchar") => ", channel = \"unorm8\"",
                Some("ushort") => ", channel = \"unorm16\"",
                Some("char") => ", channel = \"snorm8\"",
                Some("short") => ", channel = \"snorm16\"",
                _ => "",
            };
            (format!("{{ image = {}{channel} }}", quoted(name)), keys)
        }
        ParamKind::Sampler => {
            let key = |word| match word {
                "normalized" => "normalized = true".to_owned(),
                "unnormalized" => "normalized = false".to_owned(),
                "nearest" | "linear" => format!("filter = {}", quoted(word)),
                _ => format!("addressing = {}", quoted(word)),
            };
            (format!("{{ sampler = {{ {} }} }}", value.split(',').map(key).collect::<Vec<_>>().join(", ")), None)
        }
        _ => (list(value), None),
    })
}

/// The size that a buffer's description gives, if any, and the key that fills the buffer.
fn contents(text: &str) -> Result<(Option<&str>, String)> {
    if let Some(file) = text.strip_prefix('@') {
        return Ok((None, format!("file = {}", quoted(file))));
    }
    let table = |keys: &[&str], values: &[&str]| {
        keys.iter().zip(values).map(|(key, value)| format!("{key} = {}", quoted(value))).collect::<Vec<_>>().join(", ")
    };
    let parts: Vec<&str> = text.split(':').collect();
    let source = match parts[..] {
        [values] if !Path::new(values).is_file() => return Ok((None, format!("values = {}", list(values)))),
        [_] => return Err(Error::new(format!("`{text}` is a file")).with_help(format!("write `@{text}` to read it"))),
        ["zeros", _] => "fill = 0".to_owned(),
        ["unset", _] => "unset = true".to_owned(),
        ["fill", _, pattern] => format!("fill = {}", list(pattern)),
        ["range", _, ref rest @ ..] if rest.len() <= 2 => format!("range = {{ {} }}", table(&["start", "step"], rest)),
        ["random", _, ref rest @ ..] if rest.len() <= 3 => {
            format!("random = {{ {} }}", table(&["seed", "min", "max"], rest))
        }
        _ => {
            let forms =
                "write 1,2,3, zeros:N, fill:N:V, range:N, random:N or @FILE, after TYPE: if the type needs saying";
            return Err(Error::new(format!("`{text}` does not describe a buffer")).with_help(forms));
        }
    };
    Ok((Some(parts[1]), source))
}
