//! .npy and raw files, built here byte by byte from NumPy's description of the format.

use crate::{numbers, read, refused, saved};

fn npy(descr: &str, fortran_order: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), body].concat()
}

#[test]
fn either_byte_order_is_read() {
    assert_eq!(numbers(read("a.npy", npy("'<i2'", "False", "(2,)", &[1, 2, 0xfe, 0xff]), "type = 'short'")), "513 -2");
    assert_eq!(numbers(read("a.npy", npy("'>i2'", "False", "(2L,)", &[1, 2, 0xff, 0xfe]), "type = 'short'")), "258 -2");
    assert_eq!(numbers(read("a.npy", npy("'>f4'", "False", "()", &[0x3f, 0xc0, 0, 0]), "type = 'float'")), "1.5");
}

#[test]
fn fortran_order_is_read() {
    let file = npy("'|u1'", "True", "(2, 3, 2)", &[0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]);
    let data = read("a.npy", file, "type = 'uchar2'");
    assert_eq!(numbers(data.clone()), "0 1 2 3 4 5 6 7 8 9 10 11");
    assert_eq!(data.unwrap().shape(), [2, 3]);
}

#[test]
fn a_file_that_does_not_fit_is_named() {
    let double = npy("'<f8'", "False", "(1,)", &[0; 8]);
    for (file, keys, part) in [
        (double.clone(), "type = 'float'", "it holds `double` (float64), but the buffer holds `float`"),
        (double.clone(), "type = 'double'\nlen = 2", "a.npy: found 1 element of `double`, but the buffer has 2"),
        (double[..130].to_vec(), "type = 'double'", "2 bytes of data"),
        (double[..40].to_vec(), "type = 'double'", "header is damaged"),
        (npy("'<c8'", "False", "(1,)", &[0; 8]), "type = 'float'", "<c8, has no match"),
        (npy("[('x', '<f4')]", "False", "(1,)", &[0; 4]), "type = 'float'", "structured"),
        (npy("'|u1'", "False", "(4000000000, 4000000000, 4000000000, 0)", &[]), "type = 'uchar'", "does not fit"),
        (b"PK\x03\x04".to_vec(), "type = 'float'", ".npz archive"),
    ] {
        refused(read("a.npy", file, keys), part);
    }
}

#[test]
fn padding_is_left_out_of_npy_and_kept_in_raw() {
    let keys = "type = 'uchar3'\nvalues = [1, 2, 3, 4, 5, 6]";
    assert_eq!(saved("a.npy", keys), npy("'<u1'", "False", "(2,3,)", &[1, 2, 3, 4, 5, 6]));
    assert_eq!(saved("a.bin", keys), [1, 2, 3, 0, 4, 5, 6, 0]);
    assert_eq!(numbers(read("a.raw", [1, 2, 3, 9], "type = 'uchar3'")), "1 2 3");
}
