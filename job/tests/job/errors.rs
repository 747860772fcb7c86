//! Mistakes in a job file, and the ways that editors save one.

use spirloom_job::Job;

use crate::{buffer, parse, refused, utf16};

const BUFFER: &str = "[buffers.a]\ntype = 'int'\nlen = 2\n";

#[test]
fn an_unknown_key_has_its_line_and_the_nearest_key() {
    for (rest, message) in [
        ("formt = 1", "job.toml:2:1: unknown key `formt`\nhelp: did you mean `format`?"),
        ("[buffer.a]", "job.toml:2:2: unknown key `buffer`\nhelp: did you mean `buffers`?"),
        ("[buffers.a]\ntype = 'int'\nvalue = [1]", "job.toml:4:1: unknown key `value`\nhelp: did you mean `values`?"),
        ("[[launch]]\nglobal_size = 1", "job.toml:3:1: unknown key `global_size`\nhelp: did you mean `global`?"),
        ("[[output]]\nbufer = 'a'", "job.toml:3:1: unknown key `bufer`\nhelp: did you mean `buffer`?"),
        ("[[expect]]\nfalt = 'x'", "job.toml:3:1: unknown key `falt`\nhelp: did you mean `fault`?"),
    ] {
        assert_eq!(parse(rest).unwrap_err().to_string(), message);
    }
    refused(buffer("type = 'int'\nlen = 1\nrandom = { sead = 1 }"), "did you mean `seed`?");
    refused(parse("zzz = 1"), "the choices are `format`, `module`");
}

#[test]
fn a_later_format_is_named_before_its_keys_are() {
    assert!(parse("format = 1").is_ok());
    refused(parse("novelty = 1\nformat = 2"), "expected format 1, found 2");
}

#[test]
fn mistakes_are_named() {
    refused(Job::parse("", "job.toml"), "`module` is missing");
    refused(Job::parse("module = 'a.spv'", "job.toml"), "no launch");
    refused(Job::parse("module = “a.spv”", "job.toml"), "straight quotes");
    refused(Job::parse(r#"module = "C:\kernels\a.spv""#, "job.toml"), "single quotes");
    refused(buffer("type = 'flaot'\nlen = 1"), "did you mean `float`?");
    refused(buffer("type = 'int'\nlen = -1"), "expected a whole number");
    refused(buffer("type = 'int'\nlen = 1\nshape = [1]"), "`shape` cannot be used with `len`");
    refused(buffer("type = 'int'\nvalues = [1]\nfill = 1"), "`fill` cannot be used with `values`");
    refused(buffer("type = 'int'\nfile = 'a.xlsx'"), "cannot tell the format of a.xlsx");
    refused(buffer("type = 'int'\nfile = 'absent.npy'"), "cannot read absent.npy");
    for (table, part) in [
        ("[[output]]\nbuffer = 'b'", "unknown buffer `b`"),
        ("[[output]]\nbuffer = 'a'\nfile = 'a.png'", "a PNG cannot hold `int`"),
        ("[[expect]]\nbuffer = 'a'", "nothing is expected"),
        ("[[expect]]\nbuffer = 'a'\nvalues = [1]", "but the buffer has 2"),
        ("[[expect]]\nbuffer = 'a'\nat = 1\nvalues = [1, 2]", "cannot compare 2 elements at 1"),
        ("[[expect]]\nbuffer = 'a'\nat = 2\nfill = 1", "cannot compare 0 elements"),
        ("[[expect]]\nbuffer = 'a'\nfill = 1\nline = 3", "`line` goes with `fault`"),
        ("[[expect]]\nbuffer = 'a'\nfill = 1\ntolerance = { ulp = nan }", "0 or more"),
        ("[[expect]]\nfault = 'out_of_bounds'", "did you mean `out-of-bounds`?"),
    ] {
        refused(parse(&format!("{BUFFER}{table}")), part);
    }
}

#[test]
fn deep_nesting_is_refused() {
    refused(buffer(&format!("type = 'int'\nvalues = {}", "[".repeat(100_000))), "invalid TOML");
}

#[test]
fn every_common_encoding_reads_the_same() {
    let text = "# café\nmodule = 'é m.spv'\n[[launch]]\nglobal = 1\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("job.toml");
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Job::load(&path).unwrap().module_path(), folder.path().join("é m.spv"));
    }
    std::fs::write(&path, &utf16(text, u16::to_le_bytes)[2..]).unwrap();
    refused(Job::load(&path), "UTF-16 with no byte-order mark");
}
