//! Whole logs, against those in `messages.txt`. `UPDATE_SNAPSHOTS=1` rewrites that, for a person to read over.

use crate::build;

#[test]
fn logs_are_as_recorded() {
    let (recorded, mut found) = (include_str!("messages.txt").replace("\r\n", "\n"), String::new());
    for case in recorded.split("==== ").skip(1) {
        let (title, rest) = case.split_once('\n').unwrap();
        let (source, expected) = rest.split_once("----\n").unwrap();
        let log = build(source, title.split_once(": ").map_or("", |(_, options)| options)).log() + "\n";
        assert!(log == expected || std::env::var_os("UPDATE_SNAPSHOTS").is_some(), "{title}:\n{log}");
        found += &format!("==== {title}\n{source}----\n{log}");
    }
    if found != recorded {
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clc/messages.txt"), found).unwrap();
    }
}

#[test]
fn an_editor_gets_columns_in_characters() {
    let compilation = build("\n/* é */\tconstant int a = missing;", "");
    let location = compilation.diagnostics[0].location.as_ref().unwrap();
    assert_eq!((location.file.as_str(), location.line, location.column, location.end_column), ("test.cl", 2, 26, 33));
    let compilation = build(&format!("/*{}*/ constant int a = missing;", "é".repeat(1000)), "");
    let location = compilation.diagnostics[0].location.as_ref().unwrap();
    assert_eq!((location.column, location.excerpt_column, location.excerpt.chars().count()), (1023, 923, 108));
}

#[test]
fn source_cannot_steer_a_terminal() {
    let log = build("#line 1 \"\\033[2J\"\n#error \x1b[31m", "").log();
    assert!(log.contains("\u{fffd}[31m") && !log.contains('\x1b'), "{log}");
}

/// Each is the body of a kernel, with a part of the one error that it must get.
#[test]
fn what_the_specification_forbids_is_refused() {
    for (body, error) in [
        ("int n = *p, a[n];", "must be an integer that is known"),
        ("struct S { int bits : 3; };", "no bit-fields"),
        ("struct S { int first[], n; };", "size of this member"),
        ("void (*f)(void);", "no pointers to functions"),
        ("typedef int F(int); F declared, *pointer;", "no pointers to functions"),
        ("struct { const int a; } s = {1}; s = s;", "a `const` member"),
        ("int4 i; int *q = &i[1];", "has no address"),
        ("int g(int, ...);", "only `printf`"),
        ("register int r;", "does not have `register`"),
        ("long double d;", "no such type"),
        ("half h;", "`half` are not enabled"),
        ("static int s;", "must be `constant`"),
        ("local int l = 1;", "cannot have an initial value"),
        ("{ local int l; }", "outermost block"),
        ("constant int c;", "needs an initial value"),
        ("constant int c = *p;", "must be known"),
        ("constant int c = 1; c = 2;", "`constant` memory"),
        ("global int g;", "cannot be `global`"),
        ("local int *l = (local int *)p;", "cannot be cast"),
        ("local int **l = &p;", "expected `local int *private *`"),
        ("enum E { A }; enum E { B };", "defined twice"),
        ("enum E {};", "expected a name"),
        ("sampler_t a = 0, b = 0; *p ? a : b;", "cannot choose"),
        ("__attribute__((reqd_work_group_size(1, 1, 1))) void g(void);", "only a `kernel`"),
        ("union U { int i; } u = (union U)1.0f;", "cannot be cast"),
        ("L\"a\" u\"b\";", "different prefixes"),
        ("u'\\U0001F600';", "more than one character"),
        ("int4 i; uint4 u = (uint4)i;", "cannot be cast"),
        ("int4 i; i = i + 1u;", "higher rank"),
        ("int4 i; i.xx = 1;", "a component twice"),
        ("int4 i; int *q = &i.x;", "has no address"),
        ("int2 i; i.z;", "has no `z`"),
        ("float4 f; f++;", "cannot be applied"),
        ("float4 f = (float4)(1, 2);", "is given 2"),
        ("as_int(1L);", "8 bytes"),
        ("image2d_t i;", "only be a parameter"),
        ("local event_t e;", "an event must be"),
        ("sampler_t s[2];", "no arrays of them"),
        ("switch (*p) { case 1: case 0 ... 2: ; }", "already has this case"),
        ("goto in; ({ in: 1; });", "into a statement expression"),
        ("__attribute__((opencl_unroll_hint)) if (*p) {}", "just before a loop"),
        ("__attribute__((opencl_unroll_hint(*p))) while (*p) {}", "must be an integer that is known"),
        ("break;", "not inside a loop"),
        ("return 1;", "cannot return a value"),
        ("void (^b)(void);", "a block is not supported"),
        ("__asm__(\"nop\");", "assembly"),
        ("sub_group_clustered_reduce_add(1, 3);", "power of two"),
    ] {
        let compilation = build(&format!("kernel void k(global int *p) {{ {body} }}"), "");
        let is_refused = matches!(&compilation.diagnostics[..], [only] if only.message.contains(error));
        assert!(is_refused && compilation.spirv.is_none(), "{body}\n{}", compilation.log());
    }
}
