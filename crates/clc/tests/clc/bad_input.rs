//! Deep, long and mangled sources, each on a small stack.

use spirloom_clc::{Compilation, Severity, limits};

use crate::{VARIED, build};

fn on_small_stack(source: String, options: &'static str) -> Compilation {
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(move || build(&source, options)).unwrap().join().unwrap()
}

/// A kernel in whose body `open` and `close` are repeated around `middle`.
fn nested([before, open, middle, close, after]: [&str; 5], depth: usize) -> String {
    let (open, close) = (open.repeat(depth), close.repeat(depth));
    let prelude = "#define ID(x) x\nint f(int x) { return x; }";
    format!("{prelude} kernel void k(global int *p) {{ int x = *p; {before}{open}{middle}{close}{after}; *p = x; }}")
}

#[test]
fn what_generated_code_nests_has_no_limit() {
    for shape in [
        ["x = ", "(", "x", ")", ""],
        ["x = ", "x + ", "x", "", ""],
        ["x = ", "x * (", "x", ")", ""],
        ["x = ", "-~!(int)", "x", "", ""],
        ["x = ", "f(p[", "x", "])", ""],
        ["x = ", "x ? 1 : ", "x", "", ""],
        ["", "x = ", "1", "", ""],
        ["if (", "x && x || ", "x", "", ") x++"],
        ["", "if (x == 1) x++; else ", "x--", "", ""],
        ["", "{ while (x) do ", "x--;", " while (x); }", ""],
        ["int ", "(", "y", ")", ""],
        ["\n#if ", "-(", "1", ")", "\n#endif\n"],
        ["\n", "#if 1\n", "", "#endif\n", ""],
    ] {
        assert_eq!(on_small_stack(nested(shape, 3000), "-g").log(), "", "{shape:?}");
    }
    assert_eq!(on_small_stack(nested(["x = ", "ID(", "x", ")", ""], 500), "").log(), "");
}

#[test]
fn what_the_parser_recurses_on_meets_a_limit() {
    for shape in [
        ["x = ", "({ int y = ", "1", "; y; })", ""],
        ["x = ", "({ for (int y[] = {[0] = ", "1", "};;) break; 1; })", ""],
        ["x = ", "({ for (;", "x", ";); 1; })", ""],
        ["x = ", "({ do ; while (", "x", "); 1; })", ""],
        ["x = ", "({ switch (x) case ", "1", ":; 1; })", ""],
        ["x = ", "({ __attribute__((opencl_unroll_hint(", "1", "))) for (;;); 1; })", ""],
        ["x = ", "({ return ", "1", "; 1; })", ""],
        ["x = ", "({ int y[", "1", "]; 1; })", ""],
        ["x = ", "({ struct { __typeof__(", "1", ") m; } y; 1; })", ""],
        ["x = ", "({ switch (", "x", ") {} 1; })", ""],
        ["x = ", "(int[]){", "1", "}[0]", ""],
        ["x = ", "sizeof(int[", "1", "])", ""],
        ["x = ", "sizeof(enum { E = ", "1", "})", ""],
        ["x = ", "sizeof(struct { _Static_assert(", "1", ", \"\"); })", ""],
        ["x = ", "sizeof(int __attribute__((aligned(", "4", "))))", ""],
        ["x = ", "__builtin_choose_expr(1, ", "1", ", 2)", ""],
        ["", "__typeof__(", "x", ")", " y"],
        ["", "struct { ", "int", " m; }", " y"],
        ["void g(", "void g(", "", ")", ")"],
        ["int y = ", "{", "1", "}", ""],
        ["int ", "*", "y", "", ""],
        ["int y", "[1]", "", "", ""],
    ] {
        let log = on_small_stack(nested(shape, 1000), "-g").log();
        assert!(log.contains("nested too deeply: the limit is"), "{shape:?}: {log}");
    }
}

#[test]
fn the_deepest_that_is_allowed_builds() {
    for (shape, depth) in [
        (["x = ", "({ for (int y = ", "min(x, 1)", ";;) break; 1; })", ""], (limits::NESTING - 1) / 3),
        (["x = ", "({ int y = ", "min(x, 1)", "; y; })", ""], (limits::NESTING - 1) / 2),
        (["constant ", "struct { ", "int", " m; }", " y = {1}; x = *(constant int *)&y"], limits::TYPE_DEPTH),
        (["constant int y", "[1]", "", "", " = {1}; x = *(constant int *)y"], limits::TYPE_DEPTH),
    ] {
        assert_eq!(on_small_stack(nested(shape, depth as usize), "-g").log(), "", "{shape:?}");
    }
}

#[test]
fn what_grows_without_end_meets_a_limit() {
    let growing = format!("#define D(x) {}\n{}a{}", "x ".repeat(300), "D(".repeat(40), ")".repeat(40));
    for (source, limit) in [
        (growing, "macros expand to too many tokens"),
        ("constant int huge[] = {[0 ... 99999999] = 1};".into(), "the initialisers have too many values"),
        (
            "constant int huge[][9999][1] = {[0 ... 9999][0 ... 9998] = {}};".into(),
            "the initialisers have too many values",
        ),
        ("constant int huge[] = {[0xffffffffffff] = 1};".into(), "the array has too many bytes"),
        ("struct S { char a[1L << 31], b[1L << 31]; };".into(), "the type has too many bytes"),
        (format!("void f(int{});", ", int".repeat(2000)), "the function has too many parameters"),
        (format!("int {};", "n".repeat(5000)), "the name has too many bytes"),
        (format!("#define S \"{}\"\n{}", "s".repeat(1 << 20), "S;".repeat(1000)), "the program has too many tokens"),
    ] {
        let log = on_small_stack(source, "").log();
        assert!(log.contains(limit) && log.len() < 10_000, "{limit}: {log}");
    }
}

#[test]
fn a_log_is_whole_up_to_a_limit_that_it_names() {
    for (line, what) in [("int 1;\n", "too many errors"), ("#warning here\n", "too many warnings")] {
        assert_eq!(on_small_stack(line.repeat(limits::ERRORS - 1), "").diagnostics.len(), limits::ERRORS - 1);
        let diagnostics = on_small_stack(line.repeat(50 * limits::ERRORS), "").diagnostics;
        assert!(diagnostics.len() == limits::ERRORS + 1 && diagnostics[limits::ERRORS].message.contains(what));
    }
}

#[test]
fn a_large_empty_array_costs_nothing() {
    let source = "constant int sparse[1000][1000][500] = {[999][1][2] = 3};
                  kernel void k(global int *p) { *p = sparse[*p][1][2]; }";
    assert!(crate::module(source, "").len() < 2000);
}

/// Words, numbers, single other characters, and the space between them.
fn pieces(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b) || *b == b' ').collect()
}

/// `MUTATIONS=FIRST..END` chooses the seeds.
#[test]
fn mangled_source_gets_a_module_or_an_error() {
    let seeds = std::env::var("MUTATIONS").unwrap_or("0..500".into());
    let (first, end) = seeds.split_once("..").expect("MUTATIONS is FIRST..END");
    let original = pieces(VARIED);
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        let (mut rng, mut mangled) = (fastrand::Rng::with_seed(seed), original.clone());
        for _ in 0..rng.usize(1..4) {
            let (at, from, length) = (rng.usize(..mangled.len() - 8), rng.usize(..original.len() - 8), rng.usize(1..8));
            let (removed, added) = [(1, 1), (1, 0), (0, 1), (length, 0), (0, length), (length, length)][rng.usize(..6)];
            mangled.splice(at..at + removed, original[from..from + added].iter().copied());
        }
        let mut source = mangled.concat();
        if rng.u8(..8) == 0 {
            let at = rng.usize(..source.len());
            source[at] = rng.u8(..);
        }
        let outcome = std::panic::catch_unwind(|| build(&source, "-cl-std=CL3.0 -g"));
        let compilation = outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&source)));
        let has_error = compilation.diagnostics.iter().any(|it| it.severity == Severity::Error);
        assert_eq!(compilation.spirv.is_none(), has_error, "seed {seed}");
        assert!(!compilation.log().contains(|c: char| c.is_control() && c != '\n'), "seed {seed}");
    }
}
