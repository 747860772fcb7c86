//! What the editor shows of a SPIR-V module, and so what the tools' places refer to.

use spirloom::check::Profiler;
use spirloom::check::debug::File;
use spirloom::words;
use spirloom_job::{Job, Result};
use spirv::Op;

use crate::request::{Files, context};

/// The number of `DebugLine` in NonSemantic.Shader.DebugInfo.100.
const DEBUG_LINE: u32 = 103;

/// The sources of a job's module, if that is SPIR-V: those that it holds or that came with it, or else its listing.
///
/// Lines in a source that is not to be had would tell the user nothing, so the job is given the module without them.
pub fn settle(job: &mut Job, files: &Files) -> Result<Vec<File>> {
    let Some(module) = files.get(job.module_path()).and_then(|bytes| words::read(bytes)) else { return Ok(Vec::new()) };
    let found = |job: &Job| {
        let mut sources = job.program(&context().for_observer(&Profiler::new()))?.source_files(&job.sources());
        sources.retain(|file| !file.lines.is_empty());
        Ok(sources)
    };
    let sources = found(job)?;
    if !sources.is_empty() {
        return Ok(sources);
    }
    job.set_module(without_lines(&module.collect::<Vec<_>>()));
    found(job)
}

/// The module has been built, so its instructions are whole.
fn without_lines(module: &[u32]) -> Vec<u8> {
    let (mut kept, mut debug_set) = (module[..words::HEADER_WORDS as usize].to_vec(), None);
    for inst in words::instructions(module, words::HEADER_WORDS) {
        match (inst.op(), inst.operands) {
            (Some(Op::Line), _) => continue,
            (Some(Op::ExtInst), &[_, _, set, DEBUG_LINE, ..]) if debug_set == Some(set) => continue,
            (Some(Op::ExtInstImport), [id, name @ ..]) if bytes(name).starts_with(b"NonSemantic.Shader.DebugInfo.") => {
                debug_set = Some(*id);
            }
            _ => {}
        }
        kept.extend(&module[inst.position as usize..][..=inst.operands.len()]);
    }
    bytes(&kept)
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
