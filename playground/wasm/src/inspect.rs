//! What can be said of a module and of a job without running anything.

use serde_json::{Value, json};
use spirloom::{Constant, KernelInfo, Param, ParamKind};
use spirloom_job::{Buffer, Environment, Error, Job, Result, Suiting, default_of, is_writable, param_names};

use crate::request::{Request, context};
use crate::{problem, sources};

/// The messages of a job's build, and the kernels that it gives.
pub fn module(request: &Request) -> Value {
    let mut answer = json!({ "signature": null, "sources": [] });
    let mut problems = Vec::new();
    // A mistake in the job itself is for `job` to report.
    if let Ok(job) = request.job()
        && let Err(error) = build(request, job, &mut problems, &mut answer)
    {
        problems.push(problem::of_error(&error));
    }
    answer["problems"] = problems.into();
    answer
}

fn build(request: &Request, mut job: Job, problems: &mut Vec<Value>, answer: &mut Value) -> Result<()> {
    let (context, path) = (context(), job.module_path().to_owned());
    let mut spirv = request.files.read(&path).unwrap_or_default();
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cl")) {
        let source = request.files.open_source(&path).map_err(|error| Error::unreadable(&path, &error))?;
        let compilation = source.with_options(job.options()).compilation(&context);
        let compilation = compilation.map_err(|error| Error::build(&path, error))?;
        problems.extend(compilation.diagnostics.iter().map(problem::of_diagnostic));
        let Some(compiled) = compilation.spirv else { return Ok(()) };
        spirv = compiled;
        job.set_module(spirv.clone());
    }
    // They are wanted even if the build fails, since it may be for want of one of them.
    let constants = spirloom::describe_constants(&context, &spirv).unwrap_or_default();
    answer["constants"] = constants.iter().map(constant).collect();

    let program = job.program(&context)?;
    problems.extend((!program.log().is_empty()).then(|| problem::of_log("warning", program.log())));
    answer["signature"] = json!({ "kernels": Value::from_iter(program.kernels().map(kernel)) });
    let sources = sources::settle(&mut job, &request.files)?;
    answer["sources"] =
        sources.iter().map(|file| json!({ "name": file.name, "text": file.lines.join("\n") })).collect();
    Ok(())
}

fn constant(constant: &Constant) -> Value {
    json!({ "id": constant.id, "name": constant.name, "default": default_of(constant) })
}

fn kernel(kernel: &KernelInfo) -> Value {
    json!({
        "name": kernel.name(),
        "params": Value::from_iter(kernel.params().iter().zip(param_names(kernel)).map(param)),
        "has_names": kernel.params().iter().all(|param| param.name().is_some()),
        "local": kernel.required_work_group_size(),
        "is_shader": kernel.is_shader(),
    })
}

fn param((param, name): (&Param, String)) -> Value {
    let (kind, size, count) = match param.kind() {
        ParamKind::Global(ty) | ParamKind::Constant(ty) => ("buffer", ty.size(), param.fields().len()),
        ParamKind::Local(ty) => ("local", ty.size(), 0),
        ParamKind::Value(ty) => ("value", ty.size(), ty.scalar().map_or(param.fields().len(), |_| ty.components())),
        ParamKind::Image(kind, _) => ("image", 0, kind.dimensions() + usize::from(kind.is_array())),
        _ => ("sampler", 0, 0),
    };
    const ITEMS: usize = 1024;
    let (empty, full) = (Suiting::of(param, 0), Suiting::of(param, ITEMS));
    let members = param.members().iter().map(|member| json!({ "name": member.path(), "type": member.type_name() }));
    json!({
        "name": name,
        "aliases": Value::from_iter(param.aliases()),
        "declaration": param.to_string(),
        "kind": kind,
        // A string, or a list of them, is the same in TOML and in JSON.
        "type": serde_json::from_str::<Value>(&full.ty).ok(),
        "channel": full.channel,
        "fixed_len": empty.len,
        "len_per_item": full.len.saturating_sub(empty.len) as f64 / ITEMS as f64,
        "members": Value::from_iter(members),
        "size": size,
        "count": count,
        "is_written": is_writable(param),
    })
}

/// A job's buffers, and its first mistake other than a build that fails.
pub fn job(request: &Request) -> Value {
    let job = request.job();
    let buffers = Value::from_iter(job.iter().flat_map(Job::buffers).map(buffer));
    let error = job.and_then(|job| job.resolve(&context())).err().filter(|error| !error.is_build_failure());
    json!({ "buffers": buffers, "problem": error.as_ref().map(problem::of_error) })
}

pub fn buffer(Buffer { name, data, .. }: &Buffer) -> Value {
    let element = data.element();
    let fields = Value::from_iter(element.fields().iter().map(|(offset, ty)| json!([offset, ty.name()])));
    json!({ "name": name, "type": element.to_string(), "shape": data.shape(), "size": element.size(), "fields": fields })
}
