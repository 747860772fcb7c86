//! Finds the functions that a name stands for.

use alloc::string::String;
use alloc::vec::Vec;

use spirv::{FPRoundingMode, GroupOperation};

use super::row::{Builtin, How};
use super::table::SECTIONS;
use crate::types::{Scalar, WIDTHS};

const DIGITS: [&str; 6] = ["", "2", "3", "4", "8", "16"];
const ROUNDINGS: [&str; 5] = ["_rte", "_rtz", "_rtp", "_rtn", ""];
const OPERATIONS: [&str; 3] = ["reduce", "scan_inclusive", "scan_exclusive"];

fn all() -> impl Iterator<Item = (&'static str, Builtin)> {
    let rows = SECTIONS.iter().flat_map(|&(need, rows)| rows.iter().map(move |row| (need, row)));
    rows.flat_map(|(need, row)| {
        row.functions.iter().map(move |&(template, how)| {
            let (target, operation) = (Scalar::Int, GroupOperation::Reduce);
            (
                template,
                Builtin {
                    need,
                    row,
                    how,
                    width: None,
                    scalar: None,
                    target,
                    saturates: false,
                    rounding: None,
                    operation,
                },
            )
        })
    })
}

/// What a character of a template can stand for, each with the function as it then is.
fn choices(placeholder: char, builtin: Builtin) -> Vec<(&'static str, Builtin)> {
    match placeholder {
        '#' => {
            let widths = DIGITS.into_iter().zip(WIDTHS).filter(|(_, width)| builtin.row.widths.contains(width));
            widths.map(|(digits, width)| (digits, Builtin { width: Some(width), ..builtin })).collect()
        }
        '%' => Scalar::numbers().map(|target| (target.name(), Builtin { target, ..builtin })).collect(),
        '^' if builtin.target.is_float() => [("", builtin)].into(),
        '^' => [("", builtin), ("_sat", Builtin { saturates: true, ..builtin })].into(),
        '~' => ROUNDINGS
            .into_iter()
            .zip(0..)
            .map(|(it, mode)| (it, Builtin { rounding: FPRoundingMode::from_u32(mode), ..builtin }))
            .collect(),
        _ => {
            let operations = OPERATIONS.into_iter().zip((0..).filter_map(GroupOperation::from_u32));
            operations.map(|(text, operation)| (text, Builtin { operation, ..builtin })).collect()
        }
    }
}

/// Spells out a template behind `name`, following only the spellings that `is_wanted` takes as a start.
fn spell(
    name: &mut String,
    template: &str,
    builtin: Builtin,
    is_wanted: &dyn Fn(&str) -> bool,
    found: &mut dyn FnMut(&str, Builtin),
) {
    let (length, at) = (name.len(), template.find(['#', '%', '^', '~', '$']).unwrap_or(template.len()));
    name.push_str(&template[..at]);
    match template[at..].chars().next() {
        _ if !is_wanted(name) => {}
        None => found(name, builtin),
        Some(placeholder) => {
            for (text, builtin) in choices(placeholder, builtin) {
                name.push_str(text);
                spell(name, &template[at + 1..], builtin, is_wanted, found);
                name.truncate(length + at);
            }
        }
    }
    name.truncate(length);
}

/// The functions of this name, whether or not the language at hand has them.
pub fn find(name: &str) -> Vec<Builtin> {
    let (mut found, mut scratch) = (Vec::new(), String::new());
    for (template, builtin) in all().filter(|(template, _)| template.as_bytes().first() == name.as_bytes().first()) {
        let mut keep = |spelled: &str, builtin| found.extend((spelled == name).then_some(builtin));
        spell(&mut scratch, template, builtin, &|start| name.starts_with(start), &mut keep);
    }
    // GCC's names for the functions of C's maths library, such as `__builtin_sqrtf`.
    match name.strip_prefix("__builtin_").filter(|rest| found.is_empty() && !rest.starts_with('_')) {
        Some(rest) => {
            let of_type = |plain: &str, scalar| {
                find(plain).into_iter().filter_map(move |builtin| match builtin.how {
                    How::Std(_) if builtin.row.scalars.contains(&scalar) => {
                        Some(Builtin { width: Some(1), scalar: Some(scalar), ..builtin })
                    }
                    How::Test(_) => Some(builtin),
                    _ => None,
                })
            };
            of_type(rest, Scalar::Double)
                .chain(of_type(rest.strip_suffix('f').unwrap_or_default(), Scalar::Float))
                .collect()
        }
        None => found,
    }
}

/// The name of every function.
pub fn names() -> Vec<String> {
    let mut names = Vec::new();
    for (template, builtin) in all() {
        spell(&mut String::new(), template, builtin, &|_| true, &mut |name, _| names.push(name.into()));
    }
    names
}
