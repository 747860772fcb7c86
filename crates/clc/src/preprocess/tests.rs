//! What macros and directives leave of a source. The expected tokens follow from section 6.10 of C99.

use alloc::string::String;
use alloc::vec::Vec;

use super::Preprocessor;
use crate::diagnostic::Reporter;
use crate::dialect::Dialect;
use crate::text::Text;
use crate::{NoFiles, Options, Source, Target};

/// The tokens with a space between each two, or the first error.
fn preprocess(source: &str) -> String {
    let (options, target, source) = (Options::default(), Target::new(["cl_khr_fp64"]), Source::new("test.cl", source));
    let (mut text, mut reporter, knows) = (Text::default(), Reporter::new(&options), |name: &str, _| name == "known");
    let dialect = Dialect::new(&target, &options);
    let (output, _) = Preprocessor::new(dialect, &source, &mut NoFiles, knows, &mut text, &mut reporter).run();
    let tokens: Vec<&str> = output.tokens.iter().map(|token| text.symbols.text(token.text)).collect();
    reporter.finish().first().map_or(tokens.join(" ").trim_end().into(), |first| first.message.clone())
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(preprocess(source), *expected, "{source}");
    }
}

#[test]
fn text_splits_into_tokens() {
    check(&[
        ("a+++b>>=1e+3f...0x1p-2.x", "a ++ + b >>= 1e+3f...0x1p-2.x"),
        ("na\\\nme /* a\n b */ \"// \\\"\" // c \\\n d", "name \"// \\\"\""),
        ("<: :> <% %> ??( ??! ???=", "[ ] { } [ | ? #"),
        ("%:define A \\  \r\n 1\nA # define", "1 # define"),
        ("#define L 1\n#define W(x) L ## x\nL'a' L 'a' u8\"b\" W(\"c\")", "L'a' 1 'a' u8\"b\" L\"c\""),
        ("/* open", "this comment is never closed"),
    ]);
}

#[test]
fn a_macro_never_expands_inside_itself() {
    check(&[
        ("#define a b a\n#define b a c\na b", "a c a b a c"),
        ("#define f(x) x f\nf(1)(2) f (f(3))", "1 f ( 2 ) 3 f f"),
        ("#define self self + 1\n#define id(x) x\nid(id(self))", "self + 1"),
        ("#define open g(\n#define g(x) [x]\nopen 1) g", "[ 1 ] g"),
        ("#define f(x) g\n#define g(x) f\nf(1)(2)(3)(4)", "f"),
        ("#define none\n#define g(x) [x]\n#define id(x) x\ng none (1) id(g none (2))", "g ( 1 ) [ 2 ]"),
    ]);
}

#[test]
fn arguments_are_quoted_and_pasted_as_written() {
    let macros = "#define q(x) #x\n#define xq(x) q(x)\n#define p(a, b, c) a ## b ## c\n#define N 4\n#define N4 hit\n";
    for (source, expected) in [
        ("q(N) xq(N) q() q(  a  +\nb )", r#""N" "4" "" "a + b""#),
        (r#"q("a\n" '\'')"#, r#""\"a\\n\" '\\''""#),
        ("xq(<dir/N.h>) xq(a p(,,)N)", r#""<dir/4.h>" "a 4""#),
        ("p(N, 4,) p(, N,) p(,,) p(1,, 2) p(a b, c d, e) p(<, <, =)", "hit 4 12 a bc de <<="),
        ("p(+, -,)", "`+` and `-` do not join into one token"),
    ] {
        check(&[(&[macros, source].concat(), expected)]);
    }
}

#[test]
fn variadic_macros_take_the_rest() {
    check(&[
        ("#define v(a, ...) a: __VA_ARGS__ #__VA_ARGS__\nv((1, 2), 3,4) v(5)", r#"( 1 , 2 ) : 3 , 4 "3,4" 5 : """#),
        ("#define v(a, rest...) f(a, ## rest)\nv(1) v(1, 2, 3)", "f ( 1 ) f ( 1 , 2 , 3 )"),
        ("#define none() 1\nnone() none(2)", "the macro `none` takes 0 arguments, and is given 1"),
    ]);
}

/// By section 6.10.5.2 of C23.
#[test]
fn optional_tokens_need_arguments() {
    check(&[
        (
            "#define E\n#define v(a, ...) f(a __VA_OPT__(, (__VA_ARGS__)))\nv(1) v(1, E) v(1, 2)",
            "f ( 1 ) f ( 1 ) f ( 1 , ( 2 ) )",
        ),
        ("#define v(a, ...) a ## __VA_OPT__(b a) ## c\nv(x) v(x, 1)", "xc xb xc"),
        ("#define v(a, ...) #__VA_OPT__(a ## a  b)\nv(x) v(x, 1)", r#""" "xx b""#),
        ("#define v(...) __VA_OPT__ x", "`__VA_OPT__` takes tokens in parentheses"),
        ("#define v(...) __VA_OPT__((x)", "`__VA_OPT__` takes tokens in parentheses"),
    ]);
}

#[test]
fn conditions_are_in_64_bits() {
    for condition in [
        "-1 < 0 && -1 > 0u && 1 << 40 > 0xffffffff && -7 / 2 == -3 && -8 >> 1 == -4",
        "(0 ? 1u : -1) > 0 && (1 ? 0 ? 5 : 6 : 7) == 6 && 2 + 3 * 4 == 14",
        "!(0 && 1 / 0) && (1 || 1 % 0) && unknown == 0 && 'a' == 97 && true",
        "defined cl_khr_fp64 && !defined(cl_khr_fp16) && __has_builtin(known) && !__has_attribute(other)",
    ] {
        check(&[(&["#if ", condition, "\nyes\n#endif"].concat(), "yes")]);
    }
    check(&[
        ("#if 0\n#if (\ndon't\n#else\n#endif\n#elif 1\na\n#elif 1 / 0\nb\n#else\nc\n#endif", "a"),
        ("#ifndef A\n#else\n/*\n#endif */ \"/*\"\n#endif\nb", "b"),
        ("#if 1 / 0\n#endif", "this divides by zero"),
        ("#if 1\n", "this `#if` has no `#endif`"),
    ]);
}

#[test]
fn other_directives_are_obeyed() {
    check(&[
        ("#define L __LINE__\nL\n#line 70 \"b.cl\"\n\nL __FILE__ __COUNTER__ __COUNTER__", "2 71 \"b.cl\" 0 1"),
        ("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1"),
        ("#define P(x) _Pragma(#x)\n#define id(x) x\na id(P(unroll 4)) b", "a b"),
        ("#define f(x) [x]\nf(\n#ifdef f\n1\n#else\n2\n#endif\n)", "[ 1 ]"),
        ("#error no  way", "#error no way"),
    ]);
}
