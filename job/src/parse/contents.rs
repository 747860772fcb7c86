//! The keys that give a buffer, or an expectation of one, its contents.

use super::tree::{Entry, Node, Value};
use crate::data::{Data, ElementType, Number, NumberType, parse_integer};
use crate::environment::{Environment, Reading};
use crate::error::{Error, Result, counted};
use crate::formats::{Column, CsvOptions, Format};

pub(super) const SOURCES: [&str; 6] = ["values", "fill", "range", "random", "hex", "file"];

/// The entry of `table` that gives contents, if it has one.
pub(super) fn source(table: &Node) -> Result<Option<&Entry>> {
    if let Some(csv) = table.get("csv") {
        let format = table.optional("file", Node::path)?.and_then(|path| Format::of(&path).ok());
        if !matches!(format, Some(Format::Csv { .. })) {
            return Err(csv.error("`csv` goes with a `file` that ends in .csv, .tsv or .txt"));
        }
    }
    table.one_of(&SOURCES)
}

/// Makes the contents that `table` describes. Listed contents keep their own shape, and the others take `shape`.
pub(super) fn contents(
    table: &Node,
    element: &ElementType,
    shape: Option<&[usize]>,
    environment: &dyn Environment,
) -> Result<Data> {
    let sized = || {
        let missing = || table.error("the buffer has no size").with_help("add `len` or `shape`");
        shape.map(<[usize]>::to_vec).ok_or_else(missing)
    };
    let Some(Entry { key, node, .. }) = source(table)? else {
        return Data::zeroed(element, sized()?).map_err(|error| error.at(&table.place));
    };
    match key.as_str() {
        "values" => values(node, element),
        "fill" => fill(node, element, sized()?),
        "range" => range(node, element, sized()?),
        "random" => random(node, element, sized()?),
        "hex" => Data::from_bytes(element, hex(node)?),
        _ => {
            let (path, csv) = (node.path()?, table.optional("csv", csv_options)?.unwrap_or_default());
            Format::of(&path).and_then(|format| {
                let data = format.decode(environment.read_bytes(&path)?, element, shape, &csv);
                data.map_err(|error| error.prefixed(path.display()))
            })
        }
    }
    .map_err(|error| error.at(&node.place))
}

fn values(node: &Node, element: &ElementType) -> Result<Data> {
    let (leaves, fields) = (node.leaves(), element.fields().len());
    // Lists may nest in any way, but rows that are all alike and straddle vectors were meant for another type.
    if let [first @ Node { value: Value::List(_), .. }, others @ ..] = node.items()
        && let width = first.leaves().len()
        && element.component().is_some()
        && !(width.is_multiple_of(fields) || fields.is_multiple_of(width))
        && others.iter().all(|row| row.leaves().len() == width)
    {
        return Err(Data::regrouping(element, width));
    }
    Data::generate(element, Data::shape_of_numbers(element, &[leaves.len()])?, |index, ty| leaves[index].number(ty))
}

fn fill(node: &Node, element: &ElementType, shape: Vec<usize>) -> Result<Data> {
    let pattern = node.leaves();
    if pattern.is_empty() {
        return Err(node.expected("at least one number"));
    }
    // The bits repeat once the pattern and the fields line up again, so only that many need parsing.
    let period = pattern.len() * element.fields().len();
    let mut parsed = Vec::new();
    Data::generate(element, shape, |index, ty| {
        if index < period {
            parsed.push(pattern[index % pattern.len()].number(ty)?);
        }
        Ok(parsed[index % period])
    })
}

/// Rounds a computed value to `ty`, which must hold it.
fn finite(ty: NumberType, value: f64) -> Result<Number> {
    Some(ty.rounded(value)).filter(|number| number.to_f64().is_finite()).ok_or_else(|| ty.too_large(value))
}

fn real(table: &Node, key: &str, default: f64) -> Result<f64> {
    Ok(table.optional(key, |node| node.number(NumberType::DOUBLE))?.map_or(default, Number::to_f64))
}

fn range(node: &Node, element: &ElementType, shape: Vec<usize>) -> Result<Data> {
    node.only(&["start", "step"])?;
    let (start, step) = (real(node, "start", 0.0)?, real(node, "step", 1.0)?);
    let whole = |key, default| match node.get(key) {
        Some(node) => Ok(parse_integer(node.number_text()?).ok_or_else(|| node.expected("a whole number"))?.0),
        None => Ok::<_, Error>(default),
    };
    let integers = whole("start", 0).and_then(|start| Ok((start, whole("step", 1)?)));
    Data::generate(element, shape, |index, ty| {
        if ty.is_float() {
            return finite(ty, start + index as f64 * step);
        }
        let (start, step) = integers.clone()?;
        ty.integer(step.saturating_mul(index as i128).saturating_add(start))
    })
}

/// SplitMix64. Jobs rely on this exact sequence, so it can never change.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

#[derive(Clone, Copy)]
enum Bounds {
    Integer(i128, i128),
    Float(f64, f64),
}

fn bounds(node: &Node, ty: NumberType) -> Result<Bounds> {
    let integer =
        |key, default| Ok::<_, Error>(node.optional(key, |node| node.number(ty))?.map_or(default, Number::rank));
    let bounds = match ty.is_float() {
        true => Bounds::Float(real(node, "min", 0.0)?, real(node, "max", 1.0)?),
        false => Bounds::Integer(integer("min", ty.limits().0)?, integer("max", ty.limits().1)?),
    };
    match bounds {
        Bounds::Float(min, max) if !(max - min).is_finite() => Err(node.error("`max` - `min` must be finite")),
        Bounds::Float(min, max) if min <= max => Ok(bounds),
        Bounds::Integer(min, max) if min <= max => Ok(bounds),
        _ => Err(node.error("`min` is above `max`")),
    }
}

fn random(node: &Node, element: &ElementType, shape: Vec<usize>) -> Result<Data> {
    let mut state = node.only(&["seed", "min", "max"])?.optional("seed", Node::count)?.unwrap_or(0);
    let bounds = element.fields().iter().map(|field| bounds(node, field.1)).collect::<Result<Vec<_>>>()?;
    Data::generate(element, shape, |index, ty| {
        let x = split_mix(&mut state);
        match bounds[index % bounds.len()] {
            Bounds::Integer(min, max) => ty.integer(min + ((u128::from(x) * (max - min + 1) as u128) >> 64) as i128),
            Bounds::Float(min, max) => finite(ty, min + (max - min) * ((x >> 11) as f64 / (1u64 << 53) as f64)),
        }
    })
}

pub(crate) fn hex(node: &Node) -> Result<Vec<u8>> {
    let digits: String = node.text()?.split_whitespace().collect();
    hex::decode(&digits).map_err(|_| match digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        Some(other) => node.error(format!("`{other}` is not a hexadecimal digit")),
        None => node.error(format!("found {}, but a byte takes two", counted(digits.len(), "digit"))),
    })
}

fn csv_options(node: &Node) -> Result<CsvOptions> {
    let column = |node: &Node| match &node.value {
        Value::Text(heading) => Ok(Column::Heading(heading.clone())),
        _ => node
            .count::<usize>()?
            .checked_sub(1)
            .map(Column::Position)
            .ok_or_else(|| node.error("columns count from 1")),
    };
    node.only(&["decimal", "skip_rows", "columns"])?;
    Ok(CsvOptions {
        decimal: node.optional("decimal", |node| node.choice("decimal mark", &[(".", '.'), (",", ',')]))?,
        skip_rows: node.optional("skip_rows", Node::count)?,
        columns: node.get("columns").map_or(&[][..], Node::items).iter().map(column).collect::<Result<_>>()?,
    })
}
