//! The public API of each library is a promise, so it changes only together with its listing in this folder.
//! `UPDATE_API=1` rewrites the listings.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const LIBRARIES: [&str; 2] = ["spirloom", "spirloom-job"];

/// What the compiler implements of its own accord, and no program can rely on or has reason to.
const INCIDENTAL: [&str; 4] = ["marker::Freeze", "Unpin for", "UnwindSafe for", "StructuralPartialEq"];

fn listing(library: &str) -> String {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    // Rustdoc's JSON is unstable, so `public-api` reads that of only some releases. docs/testing.md names them.
    let toolchain = env::var("API_TOOLCHAIN").ok();
    let mut rustdoc = Command::new(if toolchain.is_some() { "rustup" } else { env!("CARGO") });
    rustdoc.args(toolchain.iter().flat_map(|name| ["run", "--install", name, "cargo"]));
    rustdoc.args(["rustdoc", "--locked", "--quiet", "--lib", "--package", library, "--target-dir"]).arg(target);
    rustdoc.args(["-Zunstable-options", "--output-format=json"]).env("RUSTC_BOOTSTRAP", "1");
    assert!(rustdoc.status().unwrap().success(), "rustdoc failed on {library}");
    let file = target.join("doc").join(library.replace('-', "_") + ".json");
    let api = public_api::Builder::from_rustdoc_json(file).omit_blanket_impls(true).build().unwrap();
    let lines = api.items().map(|item| format!("{item}\n"));
    lines.filter(|line| !INCIDENTAL.iter().any(|word| line.contains(word))).collect()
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
