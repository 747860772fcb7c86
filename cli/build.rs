//! Lists the sources of the library and its engine, for the command to carry. `spirloom lower` compiles them for a
//! firmware's processor, and so needs no checkout and always has the version that lowered the kernels.

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs, io};

/// Adds each file at `path` or under it, with the name that it is to have.
fn list(path: &Path, name: String, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            list(&entry.path(), format!("{name}/{}", entry.file_name().display()), files)?;
        }
    } else if name.ends_with(".rs") {
        files.push((name, path.into()));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = |variable| env::var(variable).map(PathBuf::from);
    let (library, engine) = (folder("DEP_SPIRLOOM_FOLDER")?, folder("DEP_SPIRLOOM_ENGINE_FOLDER")?);
    let mut files = Vec::new();
    for (path, name) in [
        (library.join("src"), "library/src"),
        (engine.join("src"), "engine/src"),
        (engine.join("build.rs"), "engine/build.rs"),
    ] {
        println!("cargo::rerun-if-changed={}", path.display());
        list(&path, name.into(), &mut files)?;
    }
    // The workspace's lock file, which an archive has too, settles the versions of what those depend on.
    let lock = folder("CARGO_MANIFEST_DIR")?.ancestors().take(2).map(|it| it.join("Cargo.lock")).find(|it| it.exists());
    files.push(("Cargo.lock".into(), lock.ok_or("there is no Cargo.lock")?));
    files.sort();
    let items: String = files.iter().map(|(name, path)| format!("({name:?}, include_str!({path:?})),\n")).collect();
    Ok(fs::write(folder("OUT_DIR")?.join("sources.rs"), format!("&[\n{items}]\n"))?)
}
