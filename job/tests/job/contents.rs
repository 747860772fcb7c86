//! Types, and contents that a job gives in its own text.

use spirloom_job::Tolerance;

use crate::{buffer, numbers, refused};

#[test]
fn values_are_little_endian() {
    assert_eq!(buffer("type = 'short'\nvalues = [1, -2, 0x8000]").unwrap().bytes(), [1, 0, 0xfe, 0xff, 0, 0x80]);
    assert_eq!(buffer("type = 'f32'\nvalues = [1, -0.0]").unwrap().bytes(), [0, 0, 0x80, 0x3f, 0, 0, 0, 0x80]);
    assert_eq!(numbers(buffer("type = 'float'\nhex = '0000803f 000080ff'")), "1.0 -inf");
}

#[test]
fn extreme_numbers_survive() {
    let max = "18446744073709551615";
    assert_eq!(numbers(buffer(&format!("type = 'u64'\nvalues = ['{max}', 1_000, true]"))), format!("{max} 1000 1"));
    assert_eq!(numbers(buffer("type = 'half'\nvalues = [nan, +inf, 65504]")), "nan inf 65504.0");
}

#[test]
fn three_components_take_the_room_of_four() {
    assert_eq!(buffer("type = 'u8x3'\nvalues = [[1, 2, 3], [4, 5, 6]]").unwrap().bytes(), [1, 2, 3, 0, 4, 5, 6, 0]);
}

#[test]
fn structs_are_laid_out_as_in_opencl_c() {
    let keys = "type = ['char', 'short[2]', ['char', 'int'], 'char']\nvalues = [1, 2, 3, 4, 5, 6]";
    assert_eq!(buffer(keys).unwrap().bytes(), [1, 0, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0]);
    assert_eq!(buffer(&format!("{keys}\npacked = true")).unwrap().bytes(), [1, 2, 0, 3, 0, 4, 5, 0, 0, 0, 6]);
    assert_eq!(buffer("type = ['char', 'float3']\nlen = 1").unwrap().bytes().len(), 32);
}

#[test]
fn fill_and_range_count_every_number() {
    assert_eq!(numbers(buffer("type = 'int2'\nlen = 4\nfill = [1, 2, 3]")), "1 2 3 1 2 3 1 2");
    assert_eq!(numbers(buffer("type = ['int', 'float']\nlen = 2\nfill = 7")), "7 7.0 7 7.0");
    assert_eq!(numbers(buffer("type = 'int2'\nshape = [2, 1]\nrange = { start = 3, step = -2 }")), "3 1 -1 -3");
    assert_eq!(numbers(buffer("type = 'float'\nlen = 3\nrange = { step = 0.5 }")), "0.0 0.5 1.0");
}

/// The first line is SplitMix64's published sequence; the others follow from the formulas in docs/jobs.md.
#[test]
fn random_data_never_changes() {
    let random = |ty, len, keys| numbers(buffer(&format!("type = '{ty}'\nlen = {len}\nrandom = {{ {keys} }}")));
    assert_eq!(random("ulong", 3, ""), "16294208416658607535 7960286522194355700 487617019471545679");
    assert_eq!(random("char", 6, "seed = 7, min = -5, max = 5"), "-1 -5 4 1 -1 -3");
    assert_eq!(
        random("double", 3, "seed = 7, min = -1, max = 2"),
        "0.16948924517381458 -0.9496351164155317 1.7022820418206503"
    );
}

#[test]
fn contents_that_do_not_fit_are_refused() {
    for (keys, part) in [
        ("type = 'uchar'\nvalues = [1, 256]", "job.toml:4:14: 256 does not fit in `uchar`, which holds 0 to 255"),
        ("type = 'uchar'\nlen = 300\nrange = {}", "256 does not fit"),
        ("type = 'int'\nlen = 2\nrange = { step = 0.5 }", "expected a whole number"),
        ("type = 'half'\nlen = 9\nrange = { step = 1e4 }", "too large for `half`"),
        ("type = 'int'\nlen = 2\nrandom = { min = 3, max = 2 }", "`min` is above `max`"),
        ("type = 'int'\nlen = 2\nfill = []", "at least one number"),
        ("type = 'int'\nlen = 2\nvalues = [1]", "found 1 element of `int`, but the buffer has 2"),
        ("type = 'int2'\nvalues = [1, 2, 3]", "3 numbers cannot be split into `int2`"),
        ("type = 'int'\nhex = '0102'", "2 bytes cannot be split"),
        ("type = 'bytes'\nhex = '012'", "3 digits"),
        ("type = 'int'\nfill = 1", "no size"),
        ("type = 'int'\nshape = [4000000000, 4000000000, 4000000000]", "over the device's limit"),
        ("type = ['int[9999999]']\nlen = 1", "at most"),
    ] {
        refused(buffer(keys), part);
    }
}

#[test]
fn comparison_follows_the_tolerance() {
    let differs = |ty: &str, found: &str, expected: &str, set: fn(&mut Tolerance)| {
        let [found, expected] = [found, expected].map(|n| buffer(&format!("type = '{ty}'\nvalues = [{n}]")).unwrap());
        let mut tolerance = Tolerance::default();
        set(&mut tolerance);
        found.differences(&expected, tolerance).is_some()
    };
    assert!(differs("float", "-0.0", "0.0", |_| {}));
    assert!(!differs("float", "-nan", "nan", |_| {}));
    assert!(!differs("float", "-1e-45", "1e-45", |t| t.ulp = Some(2.0)));
    assert!(differs("float", "-1e-45", "1e-45", |t| t.ulp = Some(1.0)));
    assert!(differs("float", "inf", "3.4028235e38", |t| t.ulp = Some(9.0)));
    assert!(differs("float", "nan", "1", |t| t.absolute = Some(f64::INFINITY)));
    assert!(!differs("double", "9", "8", |t| t.relative = Some(0.125)));
    assert!(differs("double", "8", "7", |t| t.relative = Some(0.125)));
    assert!(differs("long", "9007199254740993", "9007199254740992", |t| t.absolute = Some(0.5)));
    assert!(!differs("int", "-1", "1", |t| t.absolute = Some(2.0)));
}
