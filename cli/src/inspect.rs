//! `spirloom inspect`: builds a module and shows what is in it.

use std::fmt::Display;
use std::path::PathBuf;

use clap::ValueHint;
use serde_json::{Value, json};
use spirloom::check::printable;
use spirloom::needs::{self, KernelNeeds, Needs};
use spirloom::{Constant, Context, KernelInfo, Member, Param, ParamKind, Program};
use spirloom_job::{Error, Module, Result, counted, default_of, find_kernel, is_job_name, signature};

use crate::diagnostic::Diagnostic;
use crate::disassemble::disassemble;
use crate::engine::Engine;
use crate::run::flags;
use crate::status::Status;
use crate::stdout::{self, say};
use crate::template;
use crate::text::printable_lines;

#[derive(clap::Args)]
pub struct Args {
    /// A .spv, .cl or .spvasm file
    #[arg(value_hint = ValueHint::FilePath)]
    module: PathBuf,
    /// Show only this kernel
    #[arg(short, long, value_name = "NAME", conflicts_with = "disassemble")]
    kernel: Option<String>,
    /// Build options for a .cl module
    #[arg(long, allow_hyphen_values = true)]
    options: Option<String>,
    /// Build it with this specialisation constant, by its id or its name
    #[arg(long, value_name = "ID=VALUE", conflicts_with_all = ["disassemble", "ir", "microcontroller"])]
    constant: Vec<String>,
    /// Print the SPIR-V as text, even if it does not build
    #[arg(long, group = "form")]
    disassemble: bool,
    /// Print the bytecode that Spirloom runs
    #[arg(long, group = "form")]
    bytecode: bool,
    /// Print the compiler's IR after the last pass, after the one that is named, or after `all`
    #[arg(long, group = "form", value_name = "PASS", num_args = 0..=1, default_missing_value = "")]
    ir: Option<String>,
    /// Print a job file to fill in
    #[arg(long, group = "form")]
    job: bool,
    /// Also say what each kernel needs on a microcontroller: flash, working memory, and heap to build it there
    #[arg(long, conflicts_with_all = ["disassemble", "bytecode", "ir", "job"])]
    microcontroller: bool,
    /// Print JSON, for scripts
    #[arg(long, group = "form")]
    json: bool,
    #[command(flatten)]
    engine: Engine,
}

pub fn main(args: &Args) -> Result<Status> {
    if is_job_name(&args.module) {
        let error = Error::new(format!("{} is a job, not a module", args.module.display()));
        return Err(error.with_help("inspect the file that its `module` key names"));
    }
    let load = if args.microcontroller { Module::load_for_firmware } else { Module::load };
    let module = load(&args.engine.context(), &args.module, args.options.as_deref().unwrap_or(""))?;
    let build =
        || module.build(&args.engine.context(), &flags::constants(&args.constant, &module, &args.engine.context())?);
    if args.disassemble {
        let (listing, end) = disassemble(module.spirv());
        if listing.is_empty() {
            // Spirloom's reader gives the better account of a file that is not SPIR-V at all.
            build()?;
        }
        stdout::write(printable_lines(&listing).as_bytes());
        return end.map(|()| Status::Passed);
    }
    let program = build()?;
    Diagnostic::build_warnings(&module.warnings(&program)).inspect(Diagnostic::print);
    let kernels = match &args.kernel {
        Some(name) => vec![find_kernel(&program, Some(name))?],
        None => program.kernels().collect(),
    };
    let constants = module.constants(&args.engine.context())?;
    let needs = args.microcontroller.then(|| needs::of(module.spirv())).transpose();
    let needs = needs.map_err(|error| Error::new(error.to_string()))?;
    if args.bytecode {
        for kernel in kernels {
            let listing = program.bytecode(kernel.name()).map_err(|error| Error::new(error.to_string()))?;
            say!("kernel {}\n{}", printable(&signature(kernel)), listing.trim_end());
        }
    } else if let Some(pass) = &args.ir {
        show_ir(&args.engine.context(), module.spirv(), &kernels, pass)?;
    } else if args.job {
        let kernel = kernels.first().map_or_else(|| find_kernel(&program, None), |&kernel| Ok(kernel))?;
        say!("{}", template::job(&args.module, args.options.as_deref(), kernel, &kernels[1..], &constants));
    } else if args.json {
        stdout::json(format!("{:#}", json(&program, &kernels, &constants, needs.as_ref())));
    } else {
        let count = program.kernels().count();
        let summary = match program.kernels().any(KernelInfo::is_shader) {
            true => counted(count, "compute shader"),
            false => format!("{}, {}-bit addresses", counted(count, "kernel"), program.address_bits()),
        };
        say!("{}: {summary}", printable(&args.module.to_string_lossy()));
        describe(&program, &kernels, &constants, needs.as_ref());
    }
    Ok(Status::Passed)
}

/// A pass may run several times, and what its last run left is shown.
fn show_ir(context: &Context, spirv: &[u8], kernels: &[&KernelInfo], wanted: &str) -> Result<()> {
    let (mut passes, mut listings) = (Vec::new(), vec![String::new(); kernels.len()]);
    let keep = |kernel: &str, pass: &str, ir: &dyn Display| {
        if !passes.iter().any(|known| known == pass) {
            passes.push(pass.to_owned());
        }
        let position = kernels.iter().position(|info| info.name() == kernel);
        if let Some(position) = position.filter(|_| ["", "all", pass].contains(&wanted)) {
            let listing = format!("kernel {}, after `{pass}`\n{ir}", signature(kernels[position]));
            if wanted == "all" { say!("{}", printable_lines(&listing)) } else { listings[position] = listing }
        }
    };
    spirloom::trace_passes(context, spirv, keep).map_err(|error| Error::new(error.to_string()))?;
    if !["", "all"].contains(&wanted) && !passes.iter().any(|known| known == wanted) {
        return Err(
            Error::new(format!("no pass `{wanted}` has run")).with_help(format!("these have: {}", passes.join(", ")))
        );
    }
    listings.iter().filter(|listing| !listing.is_empty()).for_each(|listing| say!("{}", printable_lines(listing)));
    Ok(())
}

fn describe(program: &Program, kernels: &[&KernelInfo], constants: &[Constant], needs: Option<&Needs>) {
    let bytes = |size: u64| counted(size as usize, "byte");
    if program.global_memory_size() > 0 {
        say!("program-scope variables: {}", bytes(program.global_memory_size()));
    }
    for constant @ Constant { id, size, name, type_name, .. } in constants {
        match default_of(constant) {
            Some(value) => {
                say!("specialisation constant {id}: {} = {value}", printable(format!("{type_name} {name}").trim_end()))
            }
            None => say!("specialisation constant {id}: {}", counted(*size, "byte")),
        }
    }
    if let Some(needs) = needs {
        say!("heap to build it on a microcontroller: {}", bytes(needs.heap as u64));
        say!("flash for the runtime of lowered kernels: about {}", kibibytes(needs::RUNTIME_FLASH));
    }
    for kernel in kernels {
        let has_local_param = kernel.params().iter().any(|param| matches!(param.kind(), ParamKind::Local(_)));
        let arguments = if has_local_param { ", and its local arguments" } else { "" };
        if kernel.is_shader() {
            say!("\nshader {}", printable(kernel.name()));
            kernel.params().iter().enumerate().for_each(describe_in_shader);
        } else {
            say!("\nkernel {}", printable(&signature(kernel)));
        }
        say!("  local memory     {} for each work-group{arguments}", bytes(kernel.local_memory_size()));
        say!("  private memory   {} for each work-item", bytes(kernel.private_memory_size()));
        say!("  barriers         {}", if kernel.uses_barriers() { "yes" } else { "no" });
        for (size, how) in [(kernel.required_work_group_size(), "required"), (kernel.work_group_size_hint(), "a hint")]
        {
            size.iter().for_each(|[x, y, z]| say!("  work-group size  {x} x {y} x {z} ({how})"));
        }
        kernel.required_sub_group_size().inspect(|size| say!("  sub-group size   {size} (required)"));
        if let Some(needs) = needs_of(needs, kernel) {
            say!("  flash            about {} more, lowered", kibibytes(needs.flash));
            say!("  heap to build    {}, with the kernels before it", bytes(needs.heap as u64));
            let group = needs.group.map(|[x, y, z]| format!(", in groups of {x} x {y} x {z}")).unwrap_or_default();
            for (how, sizes) in [("lowered", needs.working_memory_lowered), ("built there", needs.working_memory_built)]
            {
                let ([a, b, c], [few, some, many]) = (sizes, needs::LANES);
                say!(
                    "  working memory   {how}: {a}, {b} or {c} bytes for {few}, {some} or {many} lanes{group}{arguments}"
                );
            }
        }
    }
}

fn describe_in_shader((index, param): (usize, &Param)) {
    let place = match (param.binding(), param.push_constant_offset()) {
        (Some(binding), _) => format!("set {}, binding {}", binding.set, binding.binding),
        (_, offset) => format!("push constant at {}", offset.unwrap_or(0)),
    };
    let optional = if param.is_optional() { "; may be left out" } else { "" };
    say!("  {index}: {}  ({place}{optional})", printable(&param.to_string()));
    if param.binding().is_some() {
        say!("       also called {}", printable(&param.aliases().collect::<Vec<_>>().join(", ")));
    }
    if !matches!(param.kind(), ParamKind::Value(value) if value.scalar().is_some()) {
        param.members().iter().for_each(|member| say!("     {}", printable(&template::layout(member))));
    }
}

fn needs_of<'a>(needs: Option<&'a Needs>, kernel: &KernelInfo) -> Option<&'a KernelNeeds> {
    needs?.kernels.iter().find(|needs| needs.name == kernel.name())
}

fn kibibytes(bytes: usize) -> String {
    format!("{:.1} KiB", bytes as f64 / 1024.0)
}

fn json(program: &Program, kernels: &[&KernelInfo], constants: &[Constant], needs: Option<&Needs>) -> Value {
    let param = |param: &Param| {
        let kind = match param.kind() {
            ParamKind::Value(_) => "value",
            ParamKind::Global(_) => "global",
            ParamKind::Constant(_) => "constant",
            ParamKind::Local(_) => "local",
            ParamKind::Image(..) => "image",
            ParamKind::Sampler => "sampler",
            _ => "other",
        };
        let mut described = json!({ "name": param.name(), "kind": kind, "declaration": param.to_string() });
        let member = |member: &Member| {
            json!({
                "path": member.path(),
                "type": member.type_name(),
                "offset": member.offset,
                "size": member.size,
                "array_stride": member.array_stride,
                "matrix_stride": member.matrix_stride,
                "row_major": member.is_row_major,
            })
        };
        if let (binding @ Some(_), offset @ None) | (binding @ None, offset @ Some(_)) =
            (param.binding(), param.push_constant_offset())
        {
            described["set"] = binding.map(|it| it.set).into();
            described["binding"] = binding.map(|it| it.binding).into();
            described["element"] = binding.and_then(|it| it.element).into();
            described["push_constant_offset"] = offset.into();
            described["optional"] = param.is_optional().into();
            described["aliases"] = param.aliases().collect();
            described["members"] = param.members().iter().map(member).collect();
        }
        described
    };
    let kernel = |kernel: &&KernelInfo| {
        let mut described = json!({
            "name": kernel.name(),
            "shader": kernel.is_shader(),
            "params": Value::from_iter(kernel.params().iter().map(param)),
            "local_memory": kernel.local_memory_size(),
            "private_memory": kernel.private_memory_size(),
            "barriers": kernel.uses_barriers(),
            "required_work_group_size": kernel.required_work_group_size(),
            "required_sub_group_size": kernel.required_sub_group_size(),
            "work_group_size_hint": kernel.work_group_size_hint(),
        });
        if let Some(needs) = needs_of(needs, kernel) {
            described["microcontroller"] = json!({
                "flash": needs.flash,
                "heap": needs.heap,
                "group": needs.group,
                "working_memory_lowered": needs.working_memory_lowered,
                "working_memory_built": needs.working_memory_built,
            });
        }
        described
    };
    let constant = |constant @ Constant { id, size, name, type_name, .. }: &Constant| match default_of(constant) {
        Some(default) => json!({ "id": id, "size": size, "name": name, "type": type_name, "default": default }),
        None => json!({ "id": id, "size": size }),
    };
    let mut described = json!({
        "address_bits": program.address_bits(),
        "global_memory": program.global_memory_size(),
        "constants": Value::from_iter(constants.iter().map(constant)),
        "kernels": Value::from_iter(kernels.iter().map(kernel)),
    });
    if let Some(needs) = needs {
        described["microcontroller"] =
            json!({ "heap": needs.heap, "runtime_flash": needs::RUNTIME_FLASH, "lanes": needs::LANES });
    }
    described
}
