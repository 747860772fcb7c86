//! What docs/tutorial.md quotes is what the examples hold and the tools print.

use std::fs::File;

use crate::Folder;

const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    TUTORIAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
#[cfg_attr(windows, ignore = "paths are printed with backslashes")]
fn each_command_prints_what_is_shown() {
    let folder = Folder::new();
    let sessions: Vec<&str> = blocks("console").flat_map(|block| block.split("$ spirloom ").skip(1)).collect();
    assert!(sessions.len() >= 10);
    for session in sessions {
        let (words, shown) = session.split_once('\n').unwrap();
        let typed = shown.lines().filter_map(|line| Some(line.strip_prefix("(spirloom) ")?.to_owned() + "\n"));
        folder.write("typed", typed.collect::<String>());
        let screen = File::create(folder.path("screen")).unwrap();
        let mut command = folder.command(words);
        command.current_dir(folder.path("examples/tutorial")).stdin(File::open(folder.path("typed")).unwrap());
        command.stdout(screen.try_clone().unwrap()).stderr(screen).status().unwrap();
        let printed = String::from_utf8(folder.read("screen")).unwrap();
        assert!(printed == shown, "`spirloom {words}` prints:\n{printed}");
    }
}

#[test]
fn each_piece_of_code_is_in_an_example() {
    let folder = Folder::new();
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let source = |name| String::from_utf8(folder.read(&format!("examples/tutorial/{name}.cl"))).unwrap();
    let sources = squeezed(&["add", "reduce", "diverge", "transpose", "blur"].map(source).concat());
    assert!(blocks("c").count() >= 10);
    blocks("c").for_each(|block| assert!(sources.contains(&squeezed(block)), "{block}"));
}

#[test]
fn every_cure_is_right_and_has_no_findings() {
    let jobs =
        ["add", "reduce", "diverge", "transpose", "blur"].map(|name| format!("examples/tutorial/{name}-cured.toml"));
    Folder::new().run(&format!("check {}", jobs.join(" "))).exits(0, &[]).says(&["5 passed"]);
}
