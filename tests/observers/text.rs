//! Whatever a module and its source hold, what the tools say of them stays text.

use std::sync::mpsc::{Sender, channel};

use spirloom::check::{Checker, Completions, Console, Debugger, Observer, Profiler, SourceFile};

use crate::{MODULE, SOURCE, Walk};

/// The names of the kernel, a function, a buffer, a variable and a member, each with one of as many bytes.
const NAMES: [(&str, &str); 5] = [
    ("walk", "w\n!k"),
    ("twice", "t\x1b[2J"),
    ("values", "v\x07\r\n!s"),
    ("history", "h\u{9b}\u{202e}y"),
    ("count", "c\x7f\n!t"),
];

/// Runs a launch that reads past the end of its buffer.
fn run(observer: &mut dyn Observer) {
    let mut module = MODULE.to_vec();
    for (name, new) in NAMES {
        while let Some(at) = module.windows(name.len()).position(|bytes| bytes == name.as_bytes()) {
            module[at..at + name.len()].copy_from_slice(new.as_bytes());
        }
    }
    let sources = |_: &str| Some(SourceFile::new("f\x1b]0;\n!.cl", SOURCE.replace(";\n", "; // \x1b[2J\r\u{9b}\n")));
    Walk { module: &module, sources: &sources, len: 7, ..Walk::default() }.run(observer, |launch| _ = launch.finish());
}

#[track_caller]
fn assert_is_text(text: &str, parts: &[&str]) {
    let is_control = |character: char| character.is_control() && character != '\n' || character == '\u{202e}';
    assert!(!text.contains(is_control) && !text.contains("\n!"), "{text:?}");
    parts.iter().for_each(|part| assert!(text.contains(part), "{part} is not in {text}"));
}

#[test]
fn findings() {
    let mut checker = Checker::new();
    run(&mut checker);
    let finding = &checker.take_findings()[0];
    assert_is_text(&finding.to_string(), &["`v???!s`", "`w?!k`", "f?]0;?!.cl:22", "// ?[2J?"]);
    assert_eq!(finding.variable(), Some("v???!s"));
}

#[test]
fn profiles() {
    let mut profiler = Profiler::new();
    run(&mut profiler);
    for text in [profiler.to_string(), profiler.html()] {
        assert_is_text(&text, &["v???!s", "w?!k", "f?]0;?!.cl", "// ?[2J?"]);
    }
}

struct Script(std::str::Split<'static, char>, Sender<String>);

impl Console for Script {
    fn read(&mut self, completions: &Completions) -> Option<String> {
        self.write(&completions.names.join(" "));
        self.0.next().map(String::from)
    }

    fn write(&mut self, text: &str) {
        self.1.send(format!("{text}\n")).unwrap();
    }

    fn complain(&mut self, text: &str) {
        self.write(text);
    }
}

#[test]
fn the_debuggers_answers() {
    let (sender, said) = channel();
    let commands = "b 6,c,bt,up,info locals,info args,list,p summary,t summary,info b,stepi 9,p \x1b[2J,\x1b,d,c,c";
    run(&mut Debugger::new(Box::new(Script(commands.split(','), sender))));
    let parts =
        ["t?[2J (x = 1) at f?]0;?!.cl:6", "<v???!s>", "c??!t = 7", "h\u{bf}\u{fffd}y = ", "// ?[2J?", "Fault: "];
    assert_is_text(&String::from_iter(said), &parts);
}
