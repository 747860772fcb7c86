//! Whatever the command quotes stays text on a terminal.

use crate::{Folder, Ran};

/// As long as the name `input`, which it replaces in a module.
const NASTY: &str = "\x1b[\u{9b}\x7f";

#[test]
fn no_control_character_of_a_user_is_written() {
    let folder = Folder::new();
    let mut module = folder.read("kernels.spv");
    while let Some(at) = module.windows(6).position(|word| word == b"input\0") {
        module[at..at + 5].copy_from_slice(NASTY.as_bytes());
    }
    folder.write("named.spv", module);
    folder.write("cell.csv", format!("1\n{NASTY}\n"));
    let source = String::from_utf8(folder.read("kernels.cl")).unwrap();
    folder.write("kernels.cl", source.replace("1];", &format!("1]; // {NASTY}")));
    let name = r#""\u001b[\u009b\u007f""#;
    let launch = format!("launch = {{ kernel = 'ids', global = 1, args = [{name}] }}\noutput.buffer = {name}");
    let job =
        format!("module = 'kernels.spv'\nbuffers.{name} = {{ type = 'int', len = 4, untyped = true }}\n{launch}\n");
    folder.write("name.toml", format!("{job}expect = {{ buffer = {name}, fill = 9 }}"));
    folder.write("key.toml", format!("{job}{name} = 1"));
    folder.write("raw.toml", format!("{job}# {NASTY}"));

    let fault = "run named.spv -k next -g 4 -a zeros:4 -a zeros:4";
    for words in [
        "inspect named.spv",
        "inspect named.spv --json",
        "inspect named.spv --job -k next",
        "inspect named.spv --bytecode",
        "inspect named.spv --disassemble",
        "run named.spv -k next -g 1",
        fault,
        &format!("{fault} --json"),
        "run kernels.spv -k ids -g 1 -a @cell.csv",
        "run name.toml key.toml raw.toml",
        "run name.toml key.toml raw.toml --json",
        &format!("run name.toml {NASTY}.toml"),
        &format!("run name.toml --timeout {NASTY}"),
        &format!("run kernels.spv -k {NASTY}"),
    ] {
        // Colour is forced, since without it escapes are stripped from standard error.
        let ran = Ran::of(folder.command(words).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
        let text = ran.stdout + &ran.stderr;
        let is_colour = |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m');
        assert!(text.split("\x1b[").skip(1).all(is_colour) && !text.contains(['\u{9b}', '\x7f']), "{words}: {text:?}");
        assert!(
            ["\u{bf}", "\\u009b", "\\u{9b}"].iter().any(|it| text.contains(it)) || words.contains("--timeout"),
            "{words}"
        );
    }
    assert_eq!(
        folder.run(&format!("{fault} --json")).json()["jobs"][0]["diagnostics"][0]["fault"]["access"]["name"],
        NASTY
    );
}
