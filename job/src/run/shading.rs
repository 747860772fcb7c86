//! Tells the source of a shader by its name, and says how to compile it.

use std::path::Path;

use crate::error::{Error, Result};

/// Fails for a file in a shading language, with the command that makes its SPIR-V.
pub fn refuse_shader_source(path: &Path) -> Result<()> {
    // Without these, the registers t0, u0 and b0 would all be binding 0.
    const HLSL_SHIFTS: &str = "--hlsl-iomap --stb 16 --sub 32 --ssb 48";
    // The command may be pasted into a shell.
    let word = |path: &Path| match path.to_string_lossy() {
        text if text
            .chars()
            .all(|it| it.is_alphanumeric() || "/._+".contains(it) || it == '-' && !text.starts_with('-')) =>
        {
            text.into_owned()
        }
        text => format!("'{}{}'", if text.starts_with('-') { "./" } else { "" }, text.replace('\'', r"'\''")),
    };
    let (source, module) = (word(path), word(&path.with_extension("spv")));
    let (language, command) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("comp") => ("GLSL", format!("glslangValidator -V -g --target-env vulkan1.3 {source} -o {module}")),
        Some("glsl") => ("GLSL", format!("glslangValidator -V -g --target-env vulkan1.3 -S comp {source} -o {module}")),
        Some("hlsl") => {
            ("HLSL", format!("glslangValidator -V -g -D -S comp -e main {HLSL_SHIFTS} {source} -o {module}"))
        }
        Some("wgsl") => ("WGSL", format!("naga -g {source} {module}")),
        Some("slang") => ("Slang", format!("slangc -g -target spirv {source} -o {module}")),
        _ => return Ok(()),
    };
    Err(Error::new(format!("{} is {language}, and Spirloom takes shaders as SPIR-V", path.display()))
        .with_help(format!("make that with `{command}`")))
}
