//! Where `#include` looks.

use spirloom_clc::{Compilation, Options, Source, compile};

use crate::device;

/// Compiles with these files, and also gives every path that was asked for.
fn with_files(source: &Source, options: &str, files: &[(&str, &str)]) -> (Compilation, Vec<String>) {
    let mut asked = Vec::new();
    let mut read = |path: &str| {
        asked.push(path.to_owned());
        match path.starts_with('/') {
            true => Err("it is outside the submission".into()),
            false => Ok(files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.as_bytes().to_vec())),
        }
    };
    (compile(source, &Options::parse(options).unwrap(), &device(), &mut read), asked)
}

#[test]
fn folders_are_searched_in_order() {
    let asked = |text| with_files(&Source::of_file("src/k.cl", text), "-I one -I two/", &[]).1;
    assert_eq!(asked("#include \"a.h\""), ["src/a.h", "one/a.h", "two/a.h", "a.h"]);
    assert_eq!(asked("#define NAME <sub/a.h>\n#include NAME"), ["one/sub/a.h", "two/sub/a.h", "sub/a.h"]);
}

#[test]
fn a_header_finds_its_neighbours_and_the_caller_learns_of_both() {
    let files = [("lib/a.h", "#include \"b.h\""), ("lib/b.h", "constant int b = oops;"), ("b.h", "#error wrong")];
    let (compilation, _) = with_files(&Source::new("k.cl", "#include \"lib/a.h\""), "", &files);
    assert_eq!(compilation.included, ["lib/a.h", "lib/b.h"]);
    assert_eq!(compilation.diagnostics[0].location.as_ref().unwrap().file, "lib/b.h");
}

#[test]
fn a_header_can_wrap_the_next_of_its_name() {
    let wrapper = "#if __has_include_next(<a.h>)\n#include_next \"a.h\"\n#endif";
    let files = [("one/a.h", wrapper), ("three/a.h", wrapper), ("a.h", wrapper)];
    let (compilation, asked) = with_files(&Source::new("k.cl", "#include <a.h>"), "-Ione -Itwo -Ithree", &files);
    assert_eq!(compilation.log(), "");
    assert_eq!(asked, ["one/a.h", "two/a.h", "three/a.h", "a.h"]);
}

#[test]
fn embedded_headers_come_before_files() {
    let source = Source::new("k.cl", "#include <x/a.h>\n_Static_assert(B == 1, \"\");")
        .with_header("x/a.h", "#include \"../y/./b.h\"")
        .with_header("y/b.h", "#define B 1")
        .with_header("y/b.h", "#define B 2");
    let (compilation, asked) = with_files(&source, "", &[("x/a.h", "#error wrong")]);
    assert_eq!((compilation.log(), asked), (String::new(), Vec::new()));
}

#[test]
fn pragma_once_holds_by_any_path() {
    let header = "#pragma once\nstruct Once { int a; };";
    let text =
        "#include \"a.h\"\n#include \"x/../a.h\"\n#if !__has_include(\"a.h\") || __has_include(<b.h>)\n#error\n#endif";
    let (compilation, _) = with_files(&Source::new("k.cl", text), "", &[("a.h", header), ("x/../a.h", header)]);
    assert_eq!(compilation.log(), "");
}

#[test]
fn the_caller_can_refuse_a_file() {
    let (compilation, _) = with_files(&Source::new("k.cl", "#include \"/answers.h\""), "", &[]);
    assert_eq!(compilation.diagnostics[0].message, "cannot read `/answers.h`: it is outside the submission");
}

#[test]
fn headers_that_never_end_meet_a_limit() {
    let message = |files: &[(&str, &str)]| {
        with_files(&Source::new("k.cl", "#include \"0\""), "", files).0.diagnostics[0].message.clone()
    };
    assert_eq!(message(&[("0", "#include \"0\"")]), "`#include` is nested too deeply: the limit is 200");
    let texts: Vec<_> = (0..=40)
        .map(|n| (n.to_string(), format!("#include \"{}\"\n", n + 1).repeat(2 * usize::from(n < 40))))
        .collect();
    let doubling: Vec<_> = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_eq!(message(&doubling), "headers are included too many times: the limit is 65536");
}
