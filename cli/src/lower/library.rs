//! Has cargo compile the lowered kernels, with the library's sources that this command carries.
//!
//! All of those lie within the workspace that is built, so no path outside it has any bearing on the result.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

use spirloom::KernelInfo;
use spirloom_job::{Error, Result};

use super::Args;

/// Each file's place in the workspace, and its text. `build.rs` lists them.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

const WORKSPACE: &str = r#"
[lib]
path = "lib.rs"
crate-type = ["staticlib"]

[features]
printf = ["spirloom/printf"]
shaders = ["spirloom/shaders"]

[dependencies]
spirloom.path = "library"

[profile.release]
opt-level = "z"
lto = true
codegen-units = 1

[workspace]
"#;

/// The two manifests, less all that needs a heap. Lowered kernels pay only for those features that they use.
const LIBRARY: &str = r#"
[features]
default = ["f64", "f16", "collectives", "engine/f64", "engine/f16", "engine/collectives"]
f64 = []
f16 = []
collectives = []
printf = ["engine/printf"]
shaders = ["engine/shaders"]

[dependencies]
bytemuck = { version = "1.23", features = ["min_const_generics", "zeroable_maybe_uninit"] }
engine = { package = "spirloom-engine", path = "../engine" }
half = { version = "2.4", default-features = false, features = ["bytemuck"] }
"#;

const ENGINE: &str = r#"
[features]
f64 = []
f16 = []
collectives = []
printf = []
shaders = []

[dependencies]
bytemuck = { version = "1.23", features = ["min_const_generics"] }
libm = "0.2.15"
"#;

/// Comes before the sizes in the archive. Only the target's compiler knows them.
const SIZES: &str = "spirloom's sizes";

pub struct Library {
    pub archive: Vec<u8>,
    pub queue_size: u32,
    /// For each kernel.
    pub working_memory: Vec<u32>,
}

/// What a Rust tool writes to its standard output.
fn run(command: &mut Command) -> Result<String> {
    let tool = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().map_err(|error| {
        Error::new(format!("cannot run {tool}: {error}"))
            .with_help("`spirloom lower` needs Rust, which rustup installs")
    })?;
    if !output.status.success() {
        return Err(Error::new(format!("{tool} failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// It fails for a target that kernels cannot be lowered for.
pub fn has_32_bit_addresses(target: &str) -> Result<bool> {
    let settings = run(Command::new("rustc").args(["--print=cfg", &format!("--target={target}")]))?;
    let has = |setting: &str| settings.lines().any(|line| line == setting);
    let is_32_bit = has(r#"target_pointer_width="32""#);
    let why = if !has(r#"target_os="none""#) {
        "has an operating system, where a program can link the OpenCL driver"
    } else if !has(r#"target_endian="little""#) {
        "is big-endian, and the kernels' memory is not"
    } else if !is_32_bit && !has(r#"target_pointer_width="64""#) {
        "has addresses of fewer than 32 bits"
    } else {
        return Ok(is_32_bit);
    };
    Err(Error::new(format!("cannot lower for {target}: it {why}")))
}

pub fn build(args: &Args, name: &str, lowered: &str, kernels: &[&KernelInfo]) -> Result<Library> {
    let folder = args.output.join(format!("{name}.cargo"));
    write_workspace(&folder, lowered, &root(args, name, kernels))
        .map_err(|error| Error::new(format!("cannot write in {}: {error}", folder.display())))?;
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--quiet", "--message-format=json-render-diagnostics"]).current_dir(&folder);
    cargo.arg(format!("--target={}", args.target));
    cargo.args(kernels.iter().any(|kernel| kernel.prints).then_some("--features=printf"));
    cargo.args(kernels.iter().any(|kernel| kernel.is_shader()).then_some("--features=shaders"));
    let messages = run(&mut cargo)?;

    let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut files = messages.filter_map(|message| Some(message["filenames"][0].as_str()?.to_owned()));
    let path = files.find(|file| file.ends_with(".a")).ok_or_else(|| Error::new("cargo made no static library"))?;
    let archive = fs::read(&path).map_err(|error| Error::unreadable(path.as_ref(), &error))?;
    let start = archive.windows(SIZES.len()).position(|bytes| bytes == SIZES.as_bytes());
    let sizes = start.and_then(|start| archive[start + SIZES.len()..].as_chunks().0.get(..=kernels.len()));
    let sizes = sizes.ok_or_else(|| Error::new(format!("{path} does not hold machine code")))?;
    let mut sizes: Vec<_> = sizes.iter().copied().map(u32::from_le_bytes).collect();
    Ok(Library { queue_size: sizes.remove(0), working_memory: sizes, archive })
}

fn write_workspace(folder: &Path, lowered: &str, root: &str) -> io::Result<()> {
    let manifest = |name: &str, rest: &str| {
        let package = format!("name = {name:?}\nversion = {:?}\nedition = \"2024\"", env!("CARGO_PKG_VERSION"));
        format!("[package]\n{package}\n\n[lints.rust]\nwarnings = \"allow\"\n{rest}")
    };
    let manifests = [
        ("Cargo.toml", manifest("spirloom-lowered", WORKSPACE)),
        ("library/Cargo.toml", manifest("spirloom", LIBRARY)),
        ("engine/Cargo.toml", manifest("spirloom-engine", ENGINE)),
    ];
    for (name, text) in manifests.iter().map(|(name, text)| (*name, text.as_str())).chain(SOURCES.iter().copied()) {
        let path = folder.join(name);
        // Cargo compiles again whatever has been written to.
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
        }
    }
    fs::write(folder.join(".gitignore"), "*\n")?;
    fs::write(folder.join("kernels.rs"), lowered)?;
    fs::write(folder.join("lib.rs"), root)
}

fn root(args: &Args, name: &str, kernels: &[&KernelInfo]) -> String {
    let memory = |(index, kernel): (usize, &&KernelInfo)| {
        format!(", memory({index}, Sizing::lanes({}).with_group({:?}))", args.lanes, args.group(kernel))
    };
    let sizes: String = kernels.iter().enumerate().map(memory).collect();
    let sizes = format!("Sizes<{}> = Sizes(*b{SIZES:?}, [size_of::<Queue>() as u32{sizes}]);", kernels.len() + 1);
    include_str!("root.rs.in").replace("@SIZES@", &sizes).replace("@name@", name)
}
