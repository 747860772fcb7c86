//! SPIR-V text to a module, through spirv-as.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use crate::environment::Translation;

const VARIABLE: &str = "SPIRLOOM_SPIRV_AS";

/// Assembles the text of the file at `path`. A `; Version: 1.2` comment, as spirv-dis writes it, sets the version.
pub(super) fn assemble(path: &Path, text: &str) -> io::Result<Translation> {
    let mut command = Command::new(assembler()?);
    if let Some(version) = text.lines().find_map(|line| line.strip_prefix("; Version: ")) {
        command.arg("--target-env").arg(format!("spv{}", version.trim()));
    }
    let folder = tempfile::tempdir()?;
    let [input, output] = ["module.spvasm", "module.spv"].map(|name| folder.path().join(name));
    fs::write(&input, text)?;
    let ran = command.arg(input).arg("-o").arg(&output).stdin(Stdio::null()).output()?;
    let log = String::from_utf8_lossy(&ran.stderr);
    Ok(match ran.status.success() {
        true => Translation { spirv: Some(fs::read(output)?), log: log.into_owned() },
        false => {
            Translation { spirv: None, log: format!("{}: spirv-as failed ({})\n{log}", path.display(), ran.status) }
        }
    })
}

fn assembler() -> io::Result<PathBuf> {
    let name = env::var_os(VARIABLE).filter(|name| !name.is_empty()).unwrap_or("spirv-as".into());
    which::which(&name).map_err(|_| {
        io::Error::other(format!(
            "cannot assemble SPIR-V text: `{}` was not found. Install SPIRV-Tools (Debian and Ubuntu: `apt install \
             spirv-tools`), or name the program in {VARIABLE}.",
            name.display()
        ))
    })
}
