//! All that the page shows of a stop.

use serde_json::{Value, json};
use spirloom::check::debug::{self, Address, Array, Cause, Place, Progress, Stop};

use crate::problem;
use crate::request::{list, text};

/// The most elements of one array in local memory that the page draws.
const MAX_CELLS: usize = 4096;

pub fn of(stop: &mut Stop<'_>, orders: &Value) -> Value {
    let causes = stop.session().causes().to_vec();
    let fault = causes.iter().find_map(|cause| if let Cause::Fault(fault) = cause { Some(fault) } else { None });
    let place = |place: Place| {
        let file = stop.files().get(place.file as usize).map_or("", |file| &file.name);
        json!({ "file": file, "line": place.line, "column": place.column })
    };
    let items = stop.work_items();
    let item = |item: &debug::WorkItem| match item.progress {
        Progress::NotStarted => json!({ "id": item.id, "place": null, "is_active": false }),
        Progress::Active(at) => json!({ "id": item.id, "place": place(at), "is_active": true }),
        Progress::Idle(at) => json!({ "id": item.id, "place": place(at), "is_active": false }),
    };
    let calls = stop.backtrace().into_iter().map(|call| json!({ "name": call.function, "place": place(call.place) }));
    let mut variables = stop.variables();
    variables.sort_by_key(|variable| variable.is_parameter);
    let watched = list(&orders["watched"])
        .iter()
        .map(text)
        .map(|expression| named(expression, &stop.evaluate(expression).unwrap_or_else(debug::Value::Unreadable)));
    let across = match stop.evaluate_across_group(text(&orders["across"])) {
        Ok(values) => values.iter().map(cell).collect(),
        Err(refusal) => json!(refusal.to_string()),
    };
    json!({
        "reason": causes.iter().filter_map(reason).collect::<Vec<_>>().join(" "),
        "fault": fault.map(problem::of_fault),
        "group": stop.group(),
        "items": Value::from_iter(items.iter().map(item)),
        "focus": items.iter().position(|item| item.id == stop.focus().id),
        "calls": Value::from_iter(calls),
        "level": stop.level(),
        "variables": Value::from_iter(variables.iter().map(|variable| named(&variable.name, &variable.value))),
        "watched": Value::from_iter(watched),
        "across": across,
        "local_memory": Value::from_iter(stop.local_memory().iter().map(array)),
    })
}

fn reason(cause: &Cause) -> Option<String> {
    Some(match cause {
        Cause::Finished([x, y, z]) => format!("Work-item ({x}, {y}, {z}) has finished."),
        Cause::Breakpoint { .. } => "At a breakpoint.".into(),
        Cause::Beginning { .. } => "At the beginning.".into(),
        Cause::Interrupted => "Paused.".into(),
        Cause::Fault(_) => "A fault.".into(),
        _ => return None,
    })
}

/// A pointer is told by what it points to, since its number means nothing to a reader.
fn shown(value: &debug::Value) -> String {
    match value {
        debug::Value::Pointer(Address { within: Some((name, 0)), .. }) => format!("&{name}"),
        debug::Value::Pointer(Address { within: Some((name, offset)), .. }) => format!("&{name} {offset:+} bytes"),
        _ => value.to_string(),
    }
}

fn named(name: &str, value: &debug::Value) -> Value {
    json!({ "name": name, "value": shown(value) })
}

fn cell(value: &debug::Value) -> Option<String> {
    (*value != debug::Value::Unset).then(|| shown(value))
}

fn array(array: &Array) -> Value {
    json!({
        "name": array.name,
        "columns": array.shape.iter().skip(1).next_back(),
        "values": Value::from_iter(array.elements.iter().take(MAX_CELLS).map(cell)),
        "length": array.elements.len(),
    })
}
