//! Compares a target's outcomes with the references.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use minicbor::Decode;
use replay::{End, Outcome};

use crate::{Contents, Reference};

/// Prints each difference, and last how many cases passed, failed and were left out.
pub fn judge(folder: &Path, outcomes: &Path, bits: u32) -> Result<ExitCode> {
    let mut outcomes = records::<Outcome>(outcomes)?.fuse();
    let (mut passed, mut failed, mut left_out) = (0, 0, 0);
    let mut has_ended = false;
    for reference in records::<Reference>(&folder.join("references.bin"))? {
        let Some(outcome) = outcomes.next() else {
            if !std::mem::replace(&mut has_ended, true) {
                println!("{}: the target stopped here", reference.name);
            }
            failed += 1;
            continue;
        };
        match (&outcome.end, difference(&reference, &outcome)) {
            (End::NotLowered, _) if !reference.is_lowered => left_out += 1,
            (End::OutOfReach, _) => left_out += 1,
            (End::Unstarted(_), _) if reference.is_large && bits < 64 => left_out += 1,
            (_, None) => passed += 1,
            (_, Some(difference)) => {
                println!("{}: {difference}", reference.name);
                failed += 1;
            }
        }
    }
    println!("{passed} passed, {failed} failed, {left_out} left out");
    Ok(if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn records<T: for<'a> Decode<'a, ()>>(path: &Path) -> Result<impl Iterator<Item = T> + use<T>> {
    let mut file = BufReader::new(File::open(path)?);
    Ok(std::iter::from_fn(move || replay::next_record(|bytes| file.read_exact(bytes).is_ok())))
}

fn difference(reference: &Reference, outcome: &Outcome) -> Option<String> {
    let expected = &reference.outcome;
    match (&expected.end, &outcome.end) {
        // Without `std` a log has numbers for the names of instructions.
        (End::Refused(_), End::Refused(_)) => {}
        (expected, found) if expected != found => return Some(format!("ends in {found:?}, not {expected:?}")),
        _ => {}
    }
    if outcome.printed != expected.printed {
        return Some(format!("prints {:?}", String::from_utf8_lossy(&outcome.printed)));
    }
    if outcome.buffers.len() != expected.buffers.len() {
        return Some(format!("has {} buffers", outcome.buffers.len()));
    }
    let buffers = reference.buffers.iter().zip(expected.buffers.iter().zip(&outcome.buffers));
    buffers.filter(|(contents, _)| !contents.is_exempt).find_map(|(contents, (expected, found))| {
        let (expected, found) = (without_payloads(contents, expected), without_payloads(contents, found));
        let at = (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at))?;
        let element = |bytes: &[u8]| {
            bytes.chunks(contents.element_size).nth(at / contents.element_size).map(<[u8]>::to_vec).unwrap_or_default()
        };
        let (name, index) = (&contents.name, at / contents.element_size);
        Some(format!("{name}[{index}] is {:02x?}, not {:02x?}", element(&found), element(&expected)))
    })
}

/// The bytes with every NaN made the same.
fn without_payloads(contents: &Contents, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for element in bytes.chunks_exact_mut(contents.element_size) {
        for &(offset, size) in &contents.floats {
            let field = &mut element[offset..][..size];
            let bits = field.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let infinity = match size {
                2 => 0x7c00,
                4 => f32::INFINITY.to_bits().into(),
                _ => f64::INFINITY.to_bits(),
            };
            if bits & (u64::MAX >> (65 - 8 * size)) > infinity {
                field.fill(0xff);
            }
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(bits: u32) -> Outcome {
        Outcome { end: End::Complete, buffers: vec![bits.to_le_bytes().to_vec().into()], printed: Vec::new() }
    }

    fn differs(floats: &[(usize, usize)], expected: u32, found: u32) -> bool {
        let buffers = vec![Contents { name: "a".into(), element_size: 4, floats: floats.to_vec(), is_exempt: false }];
        let reference =
            Reference { name: String::new(), outcome: outcome(expected), buffers, is_large: false, is_lowered: false };
        difference(&reference, &outcome(found)).is_some()
    }

    #[test]
    fn only_the_payloads_of_nans_may_differ() {
        assert!(!differs(&[(0, 4)], 0x7fc0_0000, 0xffc0_0001));
        assert!(differs(&[], 0x7fc0_0000, 0xffc0_0001));
        assert!(differs(&[(0, 4)], 0x7fc0_0000, 0x7f80_0000));
        assert!(differs(&[(0, 4)], 0, 0x8000_0000));
        assert!(differs(&[(0, 4)], 0x3f80_0000, 0x3f80_0001));
    }
}
