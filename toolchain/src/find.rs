//! Finds the tools, and picks a route from OpenCL C to SPIR-V.

use std::env;
use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

/// The version whose translator handles the most programs.
const DEPENDABLE_VERSION: u32 = 15;
/// The oldest translator with the options that we pass.
const OLDEST_TRANSLATOR: u32 = 13;
/// The first clang that ships its own SPIR-V back end.
const OLDEST_BACK_END: u32 = 20;
/// The versions that are looked for in programs' names.
const VERSIONS: RangeInclusive<u32> = 9..=40;

const INSTALL_CLANG: &str = "Install clang and llvm-spirv of one version (Debian and Ubuntu: `apt install clang-15 \
    llvm-spirv-15`), or clang 20 or later. SPIRLOOM_CLANG and SPIRLOOM_LLVM_SPIRV name programs that are not on PATH. \
    SPIR-V modules run without them.";
const INSTALL_ASSEMBLER: &str =
    "Install SPIRV-Tools (Debian and Ubuntu: `apt install spirv-tools`), or name the program in SPIRLOOM_SPIRV_AS.";

/// The programs that compile OpenCL C.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub clang: PathBuf,
    /// llvm-spirv, or `None` where clang's own back end makes the SPIR-V.
    pub translator: Option<PathBuf>,
}

pub(crate) fn route() -> Result<Route, Error> {
    let chosen_translator = setting("SPIRLOOM_LLVM_SPIRV", INSTALL_CLANG)?;
    let clangs = match setting("SPIRLOOM_CLANG", INSTALL_CLANG)? {
        Some(clang) => vec![clang],
        None => installed("clang"),
    };
    let mut clangs: Vec<_> = clangs.into_iter().map(|clang| (version(&clang), clang)).collect();
    clangs.sort_by_key(|&(version, _)| (version != Some(DEPENDABLE_VERSION), std::cmp::Reverse(version)));

    if let Some(translator) = chosen_translator {
        let wanted = version(&translator);
        if let Some((_, clang)) = clangs.iter().find(|(version, _)| *version == wanted).or(clangs.first()) {
            return Ok(Route { clang: clang.clone(), translator: Some(translator) });
        }
    }
    let translators: Vec<_> = installed("llvm-spirv").into_iter().map(|path| (version(&path), path)).collect();
    let translated =
        clangs.iter().filter(|(version, _)| *version >= Some(OLDEST_TRANSLATOR)).find_map(|(wanted, clang)| {
            let (_, translator) = translators.iter().find(|(version, _)| version == wanted)?;
            Some(Route { clang: clang.clone(), translator: Some(translator.clone()) })
        });
    let direct = || {
        let (_, clang) = clangs.iter().find(|(version, _)| *version >= Some(OLDEST_BACK_END))?;
        Some(Route { clang: clang.clone(), translator: None })
    };
    translated.or_else(direct).ok_or_else(|| {
        let problem = match clangs.first() {
            Some((_, clang)) => format!("`{}` has no llvm-spirv of its own version", clang.display()),
            None => "clang was not found".to_owned(),
        };
        Error::MissingTool(format!("cannot compile OpenCL C: {problem}. {INSTALL_CLANG}"))
    })
}

pub(crate) fn assembler() -> Result<PathBuf, Error> {
    setting("SPIRLOOM_SPIRV_AS", INSTALL_ASSEMBLER)?.or_else(|| on_path("spirv-as").next()).ok_or_else(|| {
        Error::MissingTool(format!("cannot assemble SPIR-V text: spirv-as was not found. {INSTALL_ASSEMBLER}"))
    })
}

/// The program that an environment variable names, if it is set.
fn setting(variable: &str, advice: &str) -> Result<Option<PathBuf>, Error> {
    let Some(name) = env::var_os(variable).filter(|name| !name.is_empty()).map(PathBuf::from) else {
        return Ok(None);
    };
    let found = if name.components().count() > 1 { which::which(&name).ok() } else { on_path(&name).next() };
    let missing =
        || Error::MissingTool(format!("{variable} names `{}`, which was not found. {advice}", name.display()));
    found.map(Some).ok_or_else(missing)
}

/// Every program of this name. A relative folder in `PATH` does not count, since it depends on where the client runs.
fn on_path(name: impl AsRef<OsStr>) -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    which::which_in_global(name, Some(path)).into_iter().flatten().filter(|program| program.is_absolute())
}

/// Every program on `PATH` called `tool`, `tool-15` or `tool15`.
fn installed(tool: &str) -> Vec<PathBuf> {
    let numbered = VERSIONS.flat_map(|version| [format!("{tool}-{version}"), format!("{tool}{version}")]);
    std::iter::once(tool.to_owned()).chain(numbered).flat_map(on_path).collect()
}

/// A tool's major LLVM version: from its name if that has one, which spares starting it.
fn version(tool: &Path) -> Option<u32> {
    let name = tool.file_stem()?.to_str()?;
    name.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok().or_else(|| {
        let output = Command::new(tool).arg("--version").stdin(Stdio::null()).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        text.split_once("version ")?.1.split('.').next()?.parse().ok()
    })
}
