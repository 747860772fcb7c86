//! The public API of each library is a promise, so it changes only together with its listing in this folder.
//! `UPDATE_API=1` rewrites the listings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const LIBRARIES: [&str; 2] = ["spirloom", "spirloom-job"];

const BELOW: [&str; 3] = ["spirloom-engine", "spirloom-observe", "spirloom-compiler"];

/// What the compiler implements of its own accord, and no program can rely on or has reason to.
const INCIDENTAL: [&str; 4] = ["marker::Freeze", "Unpin for", "UnwindSafe for", "StructuralPartialEq"];

fn items(library: &str) -> Vec<String> {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    // Rustdoc's JSON is unstable, so `public-api` reads that of only some releases. docs/testing.md names them.
    let toolchain = env::var("API_TOOLCHAIN").ok();
    let mut rustdoc = Command::new(if toolchain.is_some() { "rustup" } else { env!("CARGO") });
    rustdoc.args(toolchain.iter().flat_map(|name| ["run", "--install", name, "cargo"]));
    rustdoc.args(["rustdoc", "--locked", "--quiet", "--lib", "--package", library, "--target-dir"]).arg(target);
    rustdoc.args(match library {
        "spirloom-engine" => Some("--features=images,printf,std"),
        "spirloom-compiler" => Some("--features=check"),
        _ => None,
    });
    rustdoc.args(["-Zunstable-options", "--output-format=json"]).env("RUSTC_BOOTSTRAP", "1");
    assert!(rustdoc.status().unwrap().success(), "rustdoc failed on {library}");
    let file = target.join("doc").join(library.replace('-', "_") + ".json");
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build().unwrap();
    let lines = api.items().map(|item| format!("{item}\n"));
    lines.filter(|line| !INCIDENTAL.iter().any(|word| line.contains(word))).collect()
}

/// A path into a crate under `spirloom`: the crate, the item's name, and the length of the path up to its end.
fn inner_path(text: &str) -> Option<(&str, &str, usize)> {
    let path = text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).next()?;
    let path = path.trim_end_matches(':');
    let (library, rest) = path.split_once("::").filter(|(library, _)| BELOW.contains(&&*library.replace('_', "-")))?;
    let name = rest.split("::").find(|name| name.starts_with(char::is_uppercase)).or(rest.rsplit("::").next())?;
    Some((library, name, path.find(&format!("::{name}"))? + 2 + name.len()))
}

/// Rustdoc gives only the name of what comes from another crate, so those crates' items are listed under their public
/// paths. The module `check` has its items from above the engine, and the rest from the engine.
fn listing(library: &str) -> String {
    let (exports, mut lines): (Vec<_>, Vec<_>) =
        items(library).into_iter().partition(|line| line.starts_with("pub use "));
    let paths = exports.iter().map(|line| line["pub use ".len()..].trim_end());
    let public: BTreeMap<_, _> =
        paths.map(|path| ((path.contains("::check::"), path.rsplit("::").next()), path)).collect();
    let public_path = |text: &str| {
        let (library, name, len) = inner_path(text)?;
        Some((*public.get(&(library != "spirloom_engine", Some(name)))?, len))
    };
    let is_exported = |line: &String| {
        let subject = line.split_once(" for ").filter(|_| line.starts_with("impl")).map_or(&line[..], |parts| parts.1);
        !line.starts_with("pub mod")
            && !line.starts_with("pub use")
            && subject.find("spirloom_").is_some_and(|at| public_path(&subject[at..]).is_some())
    };
    if library == "spirloom" {
        lines.extend(BELOW.into_iter().flat_map(items).filter(is_exported));
    }
    let renamed = lines.into_iter().map(|mut line| {
        for at in line.rmatch_indices("spirloom_").map(|(at, _)| at).collect::<Vec<_>>() {
            if let Some((path, len)) = public_path(&line[at..]) {
                line.replace_range(at..at + len, path);
            }
        }
        line
    });
    renamed.collect()
}

#[test]
#[ignore = "needs a rustdoc whose JSON `public-api` reads"]
fn the_public_api_is_the_one_in_the_listings() {
    let mut changes = String::new();
    for library in LIBRARIES {
        let (file, found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("{library}.txt")), listing(library));
        if env::var_os("UPDATE_API").is_some() {
            fs::write(&file, &found).unwrap();
        }
        let promised = fs::read_to_string(&file).unwrap();
        let [found, promised] = [&found, &promised].map(|text| text.lines().collect::<BTreeSet<_>>());
        changes.extend(promised.difference(&found).map(|line| format!("- {line}\n")));
        changes.extend(found.difference(&promised).map(|line| format!("+ {line}\n")));
    }
    assert!(changes.is_empty(), "the API has changed. No line may go; UPDATE_API=1 accepts new ones.\n{changes}");
}
