//! What a job expects.

use std::ops::RangeInclusive;

use spirloom::FaultKind;
use spirloom::check::Class;
use spirloom::check::profile::Count;

use super::contents::{self, SOURCES, contents};
use super::tree::{Entry, Node, Value};
use super::{Buffers, in_source};
use crate::data::{Data, NumberType, Tolerance};
use crate::environment::Environment;
use crate::error::{Error, Place, Result, counted};

/// The faults that a job can expect, by the names that job files use.
const FAULT_NAMES: [(&str, FaultKind); 7] = [
    ("out-of-bounds", FaultKind::OutOfBounds),
    ("read-only", FaultKind::ReadOnly),
    ("null-pointer", FaultKind::NullPointer),
    ("misaligned", FaultKind::Misaligned),
    ("barrier-divergence", FaultKind::BarrierDivergence),
    ("unreachable", FaultKind::Unreachable),
    ("budget-spent", FaultKind::BudgetSpent),
];

/// The name that job files and reports give to a kind of fault.
pub fn fault_name(kind: FaultKind) -> &'static str {
    let other = if kind == FaultKind::Interrupted { "interrupted" } else { "other" };
    FAULT_NAMES.iter().find(|row| row.1 == kind).map_or(other, |row| row.0)
}

#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub(crate) check: Check,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Check {
    Buffer { buffer: usize, start: usize, data: Data, tolerance: Tolerance },
    Fault { kind: FaultKind, contains: Vec<String>, work_item: Option<[u64; 3]>, line: Option<u64> },
    BuildError(Vec<String>),
    Printed(String),
    PrintedLines(Vec<String>),
    Findings { classes: Vec<Class>, allowed: Vec<Class> },
    Count { count: Count, kernel: Option<String>, bounds: RangeInclusive<f64> },
}

fn texts(node: &Node) -> Result<Vec<String>> {
    node.items().iter().map(|item| item.text().map(str::to_owned)).collect()
}

pub(super) fn expectation(table: &Node, buffers: &Buffers, environment: &dyn Environment) -> Result<Expectation> {
    const KINDS: [&str; 7] = ["buffer", "fault", "build_error", "printf", "printf_lines", "findings", "count"];
    const OF_FINDINGS: [&str; 1] = ["allow"];
    const OF_COUNT: [&str; 3] = ["min", "max", "kernel"];
    const OF_FAULT: [&str; 3] = ["contains", "work_item", "line"];
    let of_buffer = [&["at", "tolerance", "csv"], &SOURCES[..]].concat();
    table.only(&[&KINDS[..], &OF_FAULT, &OF_FINDINGS, &OF_COUNT, &of_buffer].concat())?;
    let Some(Entry { key, node, .. }) = table.one_of(&KINDS)? else {
        return Err(table.error(format!("an expectation needs one of `{}`", KINDS.join("`, `"))));
    };
    for (kind, keys) in
        [("buffer", &of_buffer[..]), ("fault", &OF_FAULT), ("findings", &OF_FINDINGS), ("count", &OF_COUNT)]
    {
        if let Some(stray) = table.entries()?.iter().find(|entry| key != kind && keys.contains(&entry.key.as_str())) {
            return Err(Error::new(format!("`{}` goes with `{kind}`, not with `{key}`", stray.key)).at(&stray.place));
        }
    }
    let check = match key.as_str() {
        "buffer" => buffer_check(table, buffers.find(node)?, buffers, environment)?,
        "fault" => Check::Fault {
            kind: node.choice("fault", &FAULT_NAMES)?,
            contains: table.optional("contains", texts)?.unwrap_or_default(),
            work_item: table.optional("work_item", work_item)?,
            line: table.optional("line", Node::count)?,
        },
        "build_error" => Check::BuildError(texts(node)?),
        "printf" => Check::Printed(node.text()?.to_owned()),
        "findings" => {
            Check::Findings { classes: classes(node)?, allowed: table.optional("allow", classes)?.unwrap_or_default() }
        }
        "count" => count_check(table, node)?,
        _ => Check::PrintedLines(texts(node)?),
    };
    Ok(Expectation { check, place: node.place.clone() })
}

fn classes(node: &Node) -> Result<Vec<Class>> {
    if !matches!(node.value, Value::List(_)) && node.text().ok().and_then(Class::named).is_none() {
        return Err(node.expected("a list of classes of finding").with_help("`findings = []` expects none"));
    }
    let choices: Vec<_> = Class::ALL.iter().map(|&class| (class.name(), class)).collect();
    node.items().iter().map(|item| item.choice("class of finding", &choices)).collect()
}

fn count_check(table: &Node, name: &Node) -> Result<Check> {
    let choices: Vec<_> = Count::ALL.iter().map(|&count| (count.name(), count)).collect();
    let count = name.choice("count", &choices)?;
    let bounds = match (table.optional("min", limit)?, table.optional("max", limit)?) {
        (None, None) => return Err(name.error("the count has no bound").with_help("add `max`, `min` or both")),
        (min, max) => min.unwrap_or(0.0)..=max.unwrap_or(f64::INFINITY),
    };
    if bounds.is_empty() {
        return Err(table.require("min")?.error("`min` is more than `max`"));
    }
    Ok(Check::Count { count, kernel: table.optional("kernel", Node::text)?.map(str::to_owned), bounds })
}

fn work_item(node: &Node) -> Result<[u64; 3]> {
    match node.counts()?[..] {
        [x] => Ok([x, 0, 0]),
        [x, y] => Ok([x, y, 0]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err(node.error("a work-item has 1 to 3 coordinates")),
    }
}

fn buffer_check(table: &Node, buffer: usize, buffers: &Buffers, environment: &dyn Environment) -> Result<Check> {
    let target = &buffers.list[buffer].data;
    let Some(source) = contents::source(table)? else {
        return Err(table
            .error("nothing is expected of the buffer")
            .with_help("add `values`, `fill`, `range` or `file`"));
    };
    let start: Option<usize> = table.optional("at", Node::count)?;
    let room = target.len().saturating_sub(start.unwrap_or(0));
    let shape = if start.is_some() { &[room] } else { target.shape() };
    let mut data = contents(table, target.element(), Some(shape), environment)?;
    match start {
        None => data = data.reshape(shape).map_err(|error| in_source(error, table, &source.place))?,
        Some(start) if data.len() > room || data.is_empty() => {
            let (given, len) = (counted(data.len(), "element"), target.len());
            return Err(table.require("at")?.error(format!("cannot compare {given} at {start} in a buffer of {len}")));
        }
        Some(_) => {}
    }
    let tolerance = table.optional("tolerance", tolerance)?.unwrap_or_default();
    Ok(Check::Buffer { buffer, start: start.unwrap_or(0), data, tolerance })
}

fn limit(node: &Node) -> Result<f64> {
    let limit = node.number(NumberType::DOUBLE)?.to_f64();
    if limit >= 0.0 { Ok(limit) } else { Err(node.expected("a limit of 0 or more")) }
}

fn tolerance(table: &Node) -> Result<Tolerance> {
    table.only(&["absolute", "relative", "ulp"])?;
    Ok(Tolerance {
        absolute: table.optional("absolute", limit)?,
        relative: table.optional("relative", limit)?,
        ulp: table.optional("ulp", limit)?,
    })
}
