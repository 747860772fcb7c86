//! Every kind of PNG, into every kind of buffer that can hold it.

use png::{BitDepth, ColorType};

use crate::{numbers, parse, read, refused, saved};

/// A picture of two pixels in a row. Its palette is opaque red and half-clear blue.
fn picture(color: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255]);
        encoder.set_trns(&[255, 128]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

#[test]
fn each_kind_is_read() {
    use {BitDepth::*, ColorType::*};
    for (color, depth, row, keys, expected) in [
        (Grayscale, One, &[0x40][..], "type = 'uchar'", "0 255"),
        (Grayscale, Eight, &[1, 2], "type = 'uchar4'", "1 1 1 255 2 2 2 255"),
        (Grayscale, Eight, &[51, 255], "type = 'float'", "0.2 1.0"),
        (Grayscale, Eight, &[1, 255], "type = 'ushort'", "257 65535"),
        (Grayscale, Sixteen, &[1, 2, 3, 4], "type = 'ushort'", "258 772"),
        (GrayscaleAlpha, Eight, &[1, 2, 3, 4], "type = 'uchar2'", "1 2 3 4"),
        (Indexed, Two, &[0x10], "type = 'uchar4'", "255 0 0 255 0 0 255 128"),
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6], "type = 'uchar'\nshape = [1, 2, 3]", "1 2 3 4 5 6"),
        (Rgba, Eight, &[7, 7, 7, 255, 9, 9, 9, 255], "type = 'uchar'", "7 9"),
    ] {
        assert_eq!(numbers(read("a.png", picture(color, depth, row), keys)), expected, "{color:?} {depth:?} {keys}");
    }
}

#[test]
fn nothing_is_lost_in_silence() {
    use {BitDepth::*, ColorType::*};
    for (color, depth, row, keys, part) in [
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6][..], "type = 'uchar'", "has colour, which `uchar` would lose"),
        (Indexed, Two, &[0x10], "type = 'uchar3'", "make the buffer's type `uchar4`"),
        (Grayscale, Sixteen, &[1, 2, 3, 4], "type = 'uchar'", "make the buffer's type `ushort`"),
        (Grayscale, Eight, &[1, 2], "type = 'uchar'\nshape = [2, 1]", "[height, width]"),
    ] {
        refused(read("a.png", picture(color, depth, row), keys), part);
    }
    refused(read("a.png", b"\xff\xd8\xff\xe0 a JPEG", "type = 'uchar'"), "not a readable PNG");
    let flat = "buffers.a = { type = 'uchar', len = 4 }\noutput = [{ buffer = 'a', file = 'a.png' }]";
    refused(parse(flat), "shape = [height, width]");
}

#[test]
fn each_kind_is_written() {
    use {BitDepth::*, ColorType::*};
    for (ty, values, color, depth, row) in [
        ("uchar3", "1, 2, 3, 4, 5, 6", Rgb, Eight, &[1, 2, 3, 4, 5, 6][..]),
        ("ushort", "258, 772", Grayscale, Sixteen, &[1, 2, 3, 4]),
        ("float2", "-1, 0.2, 7, nan", GrayscaleAlpha, Eight, &[0, 51, 255, 0]),
    ] {
        let file = saved("a.png", &format!("type = '{ty}'\nshape = [1, 2]\nvalues = [{values}]"));
        assert_eq!(file, picture(color, depth, row), "{ty}");
    }
}
