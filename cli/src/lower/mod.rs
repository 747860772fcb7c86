//! `spirloom lower`: writes a header and a static library with a file's kernels, for firmware in C.

mod header;
mod library;

use std::path::{Path, PathBuf};

use clap::ValueHint;
use spirloom::{Context, KernelInfo, Lowering, ParamKind, Program};
use spirloom_job::{Error, Result, write_whole};

use crate::compile::Input;
use crate::diagnostic::Diagnostic;
use crate::status::Status;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Rust's name for the firmware's processor, such as thumbv7em-none-eabihf
    #[arg(long, value_name = "TRIPLE")]
    target: String,
    /// Where to write NAME.h and libNAME.a, and to keep the build in NAME.cargo
    #[arg(short, long, value_name = "FOLDER", default_value = ".", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    /// What the files are called, and each name in the header starts with [default: the source's name]
    #[arg(long)]
    name: Option<String>,
    /// Also write a rule in make's syntax, which says that the header depends on the source and on all that it includes
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    depfile: Option<PathBuf>,
    /// Leave out all kernels but this one, and any others that are named so
    #[arg(short, long = "kernel", value_name = "NAME")]
    kernels: Vec<String>,
    /// Give each kernel's working memory for this many work-items at a time
    #[arg(long, default_value = "32", value_parser = clap::value_parser!(u16).range(1..=1024))]
    lanes: u16,
    /// And for work-groups of this size, where the kernel requires none
    #[arg(short, long, value_name = "X[,Y[,Z]]", default_value = "256", value_parser = group)]
    local: [usize; 3],
}

fn group(text: &str) -> std::result::Result<[usize; 3], String> {
    let sizes = text.split([',', 'x']).map(|size| size.trim().parse()).collect::<std::result::Result<Vec<usize>, _>>();
    let limit = Context::default().device().max_work_group_size();
    let sizes = sizes.ok().filter(|sizes| sizes.len() <= 3);
    let group = sizes.map(|sizes| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)));
    let group = group.filter(|group| (1..=limit).contains(&group.iter().copied().fold(1, usize::saturating_mul)));
    group.ok_or(format!("give one to three sizes, as in 16,16, for 1 to {limit} work-items in all"))
}

impl Args {
    fn name(&self) -> Result<String> {
        let stem = || self.input.source.file_stem().unwrap_or_default().to_string_lossy().replace(['-', '.', ' '], "_");
        let name = self.name.clone().unwrap_or_else(stem);
        let is_identifier = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let why = match name.eq_ignore_ascii_case("spirloom") {
            true => "the library has names of its own that start so",
            false if is_identifier => return Ok(name),
            false => "it is no identifier in C",
        };
        Err(Error::new(format!("the library cannot be called `{name}`: {why}")).with_help("give another with `--name`"))
    }

    /// The work-group that a kernel's working memory is given for.
    fn group(&self, kernel: &KernelInfo) -> [usize; 3] {
        kernel.required_work_group_size().unwrap_or(self.local)
    }

    fn chosen<'a>(&self, program: &'a Program) -> Result<Vec<&'a KernelInfo>> {
        let known = || program.kernels().map(KernelInfo::name);
        if let Some(name) = self.kernels.iter().find(|name| known().all(|known| known != *name)) {
            return Err(Error::unknown("kernel", name, known()));
        }
        let is_chosen = |kernel: &&KernelInfo| self.kernels.is_empty() || self.kernels.contains(&kernel.name().into());
        let chosen: Vec<_> = program.kernels().filter(is_chosen).collect();
        if chosen.is_empty() {
            return Err(Error::new(format!("{} has no kernels", self.input.source.display())));
        }
        chosen.iter().try_for_each(|kernel| check(kernel)).map(|()| chosen)
    }
}

fn check(kernel: &KernelInfo) -> Result<()> {
    use spirloom::bindings::support::{MAX_PARAMS, MAX_VALUE_BYTES, MAX_WIDE_VALUE_BYTES};
    let most = if kernel.is_shader() { MAX_WIDE_VALUE_BYTES } else { MAX_VALUE_BYTES };
    let is_image = |param: &spirloom::Param| matches!(param.kind(), ParamKind::Image(..) | ParamKind::Sampler);
    let why = if kernel.params().iter().any(is_image) {
        "takes an image or a sampler, which firmware in C cannot pass".into()
    } else if kernel.params().len() > MAX_PARAMS || kernel.argument_bytes as usize > most {
        format!("has more than {MAX_PARAMS} parameters or {most} bytes of values, the limits without a heap")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("kernel `{}` {why}", kernel.name())).with_help("`--kernel` names those to keep"))
}

fn rule<'a>(output: &Path, inputs: impl Iterator<Item = &'a Path>) -> Result<String> {
    let word = |path: &Path| {
        let path = std::path::absolute(path).unwrap_or(path.into()).display().to_string();
        if path.contains(|it: char| it.is_control() || ";=%".contains(it)) {
            return Err(Error::new(format!("a rule in make's syntax cannot name {path}")));
        }
        Ok(path.replace('$', "$$").replace('#', r"\#").replace(' ', r"\ "))
    };
    Ok(format!("{}: {}\n", word(output)?, inputs.map(word).collect::<Result<Vec<_>>>()?.join(" ")))
}

pub fn main(args: &Args) -> Result<Status> {
    let name = args.name()?;
    let module = args.input.module(library::has_32_bit_addresses(&args.target)?)?;
    let unbuilt = |error| Error::build(&args.input.source, error);
    let program = Program::build(&Context::default(), module.spirv()).map_err(unbuilt)?;
    Diagnostic::build_warnings(program.log()).inspect(Diagnostic::print);
    let kernels = args.chosen(&program)?;
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
    let lowered = Lowering::new(module.spirv()).with_kernels(&names).to_rust().map_err(unbuilt)?;

    let [header, archive] = [format!("{name}.h"), format!("lib{name}.a")].map(|file| args.output.join(file));
    let help = "name another folder with `--output`, or give `--name`";
    [&header, &archive]
        .into_iter()
        .chain(&args.depfile)
        .try_for_each(|output| args.input.spare(&module, output, help))?;
    if std::fs::read(&header).is_ok_and(|text| !text.starts_with(header::MARK.as_bytes())) {
        let message = format!("cannot write {}: it is there, and not from this command", header.display());
        return Err(Error::new(message).with_help(help));
    }
    let library = library::build(args, &name, &lowered, &kernels)?;
    if let Some(depfile) = &args.depfile {
        write_whole(depfile, rule(&header, args.input.files(&module))?.as_bytes())?;
    }
    write_whole(&archive, &library.archive)?;
    write_whole(&header, header::text(args, &name, &kernels, &library).as_bytes()).map(|()| Status::Passed)
}
