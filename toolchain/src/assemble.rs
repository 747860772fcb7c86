//! SPIR-V text to a binary, through spirv-as.

use std::process::Command;

use crate::scratch::Scratch;
use crate::{Error, Module, Source, find};

/// Assembles SPIR-V text. A `; Version: 1.2` comment, as spirv-dis writes it, sets the module's version.
pub fn assemble(source: &Source) -> Result<Module, Error> {
    let mut command = Command::new(find::assembler()?);
    let text = String::from_utf8_lossy(&source.text);
    if let Some(version) = text.lines().find_map(|line| line.strip_prefix("; Version: ")) {
        command.arg("--target-env").arg(format!("spv{}", version.trim()));
    }
    let scratch = Scratch::new()?;
    command.arg(scratch.write("module.spvasm", &source.text)?);
    let mut log = String::new();
    match scratch.run(&mut command, "module.spv", &mut log) {
        Ok(spirv) => Ok(Module { spirv, log }),
        Err(Error::Rejected(log)) => Err(Error::Rejected(format!("{}: {log}", source.name))),
        Err(other) => Err(other),
    }
}
