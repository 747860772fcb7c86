//! NumPy's .npy format, versions 1 to 3.
//!
//! The header is read here, not by `npyz`: its parser of Python literals has no place for the `(2L, 3L)` that NumPy wrote
//! as a shape under Python 2, and NumPy still reads.

use crate::data::{Data, ElementType, NumberType};
use crate::error::{Error, Result, counted};

const MAGIC: &[u8] = b"\x93NUMPY";

struct Header<'a> {
    /// A byte order, a kind and a size, such as `<f4`.
    descr: &'a str,
    fortran_order: bool,
    shape: Vec<usize>,
}

pub(super) fn component(element: &ElementType) -> Result<NumberType> {
    element.component().ok_or_else(|| Error::new("a .npy file cannot hold structs").with_help("use .csv or .bin"))
}

/// The kind and size of `ty` in NumPy's spelling.
fn code(ty: NumberType) -> String {
    let kind = match ty {
        _ if ty.is_float() => 'f',
        _ if ty.is_unsigned() => 'u',
        _ => 'i',
    };
    format!("{kind}{}", ty.size())
}

fn dtype(ty: NumberType) -> String {
    let kind = match code(ty).as_bytes()[0] {
        b'f' => "float",
        b'u' => "uint",
        _ => "int",
    };
    format!("{kind}{}", 8 * ty.size())
}

/// Splits a file, less its magic number, into the header and the array.
fn split(bytes: &[u8]) -> Option<(Header<'_>, &[u8])> {
    let (length, rest) = match bytes {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (text, body) = rest.split_at_checked(length.try_into().ok()?)?;
    let text = std::str::from_utf8(text).ok()?;
    let entry = |key: &str| Some(text.rsplit_once(key)?.1.split_once(':')?.1.trim_start());
    let descr = entry("descr")?;
    let descr = if descr.starts_with('[') { "structured" } else { descr.split(['\'', '"']).nth(1)? };
    let axes = entry("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    // Python 2 wrote an L after a long integer.
    let shape = axes.filter(|axis| !axis.is_empty()).map(|axis| axis.trim_end_matches('L').parse().ok());
    let fortran_order = entry("fortran_order")?.starts_with("True");
    Some((Header { descr, fortran_order, shape: shape.collect::<Option<_>>()? }, body))
}

pub(super) fn decode(bytes: &[u8], element: &ElementType) -> Result<Data> {
    let wanted = component(element)?;
    let bytes = bytes.strip_prefix(MAGIC).ok_or_else(|| {
        let what = if bytes.starts_with(b"PK") { "this is a .npz archive" } else { "this is not a .npy file" };
        Error::new(what).with_help("write one array with numpy.save")
    })?;
    let (Header { descr, fortran_order, shape }, body) =
        split(bytes).ok_or_else(|| Error::new("the .npy header is damaged"))?;

    let found = descr.trim_start_matches(['<', '>', '|', '=']).replace("b1", "u1");
    if found != code(wanted) {
        let convert = format!("save it with .astype(numpy.{})", dtype(wanted));
        return Err(match NumberType::all().find(|&ty| code(ty) == found) {
            Some(ty) => Error::new(format!("it holds `{ty}` ({}), but the buffer holds `{wanted}`", dtype(ty)))
                .with_help(format!("make the buffer's type `{ty}`, or {convert}")),
            None => Error::new(format!("its type, {descr}, has no match in OpenCL C")).with_help(convert),
        });
    }
    let size = wanted.size();
    let nonzero = shape.iter().try_fold(size, |bytes, &axis| bytes.checked_mul(axis.max(1)));
    if nonzero.map(|bytes| if shape.contains(&0) { 0 } else { bytes }) != Some(body.len()) {
        let found = counted(body.len(), "byte");
        return Err(Error::new(format!("it has {found} of data, which does not fit its shape {shape:?}"))
            .with_help("the file may have been cut short"));
    }
    Data::generate(element, Data::shape_of_numbers(element, &shape)?, |index, ty| {
        let index = if fortran_order { fortran_index(index, &shape) } else { index };
        let number = ty.load(&body[index * size..]);
        Ok(if descr.starts_with('>') { ty.with_bits(number.bits().swap_bytes() >> (64 - 8 * size)) } else { number })
    })
}

/// Where the number at `index` in C order lies when the first axis is the fastest.
fn fortran_index(mut index: usize, shape: &[usize]) -> usize {
    shape.iter().rev().fold(0, |position, &axis| {
        let coordinate = index % axis;
        index /= axis;
        position * axis + coordinate
    })
}

pub(super) fn encode(data: &Data) -> Result<Vec<u8>> {
    let ty = component(data.element())?;
    let components = Some(data.element().fields().len()).filter(|&count| count > 1);
    let shape: String = data.shape().iter().chain(&components).map(|axis| format!("{axis},")).collect();
    let header = format!("{{'descr': '<{}', 'fortran_order': False, 'shape': ({shape}), }}", code(ty));
    // Spaces and a newline pad the header so that the array starts on a multiple of 64 bytes.
    let prefix = MAGIC.len() + 4;
    let length = (prefix + header.len() + 1).next_multiple_of(64) - prefix;
    let header = format!("{header:<0$}\n", length - 1);
    let mut bytes = [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat();
    data.numbers().for_each(|number| bytes.extend_from_slice(&number.bits().to_le_bytes()[..ty.size()]));
    Ok(bytes)
}
