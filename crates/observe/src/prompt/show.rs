//! Renders a session's answers as lines of text.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::Prompt;
use super::displays::Displays;
use crate::debug::{Array, Call, Cause, Encoding, Point, Progress, Refusal, Stop, Target, Value, Variable, WorkItem};
use crate::scene::triple;
use crate::text::{printable, table};

const LISTED_LINES: u32 = 10;
const MAX_EXAMINED: usize = 4096;
const MAX_GRID_WIDTH: usize = 33;

type Lines = Result<Vec<String>, Refusal>;

/// With the command that would help.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::UnknownVariable(_) => format!("{refusal}; `info locals` lists those that there are"),
        Refusal::Finished(_) => format!("{refusal}; break for it, and `reverse-continue`"),
        Refusal::Malformed(_) | Refusal::Other(_) => refusal.to_string(),
    }
}

pub fn cause(cause: &Cause, group: &[WorkItem]) -> Vec<String> {
    match cause {
        Cause::Arrived => Vec::new(),
        Cause::Finished(id) => vec![format!("Work-item {} has finished.", triple(*id))],
        Cause::Breakpoint { number } => {
            let active = group.iter().filter(|item| matches!(item.progress, Progress::Active(_))).count();
            vec![format!("Breakpoint {number}, with {active} of the group's {} work-items here", group.len())]
        }
        Cause::Watchpoint { number, expression, writer, place, old, new, is_undone } => vec![
            format!(
                "Watchpoint {number}: {expression}, {}written by work-item {} at line {}",
                if *is_undone { "about to be " } else { "" },
                triple(*writer),
                place.line
            ),
            format!("Old value = {old}"),
            format!("New value = {new}"),
        ],
        Cause::Beginning { is_first: true } => vec!["This is the beginning.".into()],
        Cause::Beginning { is_first: false } => vec![
            "This is the beginning of the launch. There is no way further back: either the host program ran before it, \
             which cannot be undone, or the launches before it wrote too much to keep."
                .into(),
        ],
        Cause::Interrupted => vec!["Interrupted.".into()],
        Cause::Fault(fault) => vec![format!("Fault: {}: {}", fault.headline(), fault.detail())],
    }
}

/// `1: kernels.cl:3, if i == 5`
pub fn point((number, point): (usize, &Point)) -> String {
    let (breakpoint, line) = match point {
        Point::Watch(expression) => return format!("{number}: {expression}"),
        Point::Break { breakpoint, line } => (breakpoint, line),
    };
    let mut text = match (line, &breakpoint.target) {
        (Some((file, line)), _) => format!("{number}: {file}:{line}"),
        (None, Target::Line { line, .. }) => format!("{number}: line {line}, which is not in this kernel"),
        (None, Target::Function(name)) => format!("{number}: `{name}`, which is not in this kernel"),
    };
    text.extend(breakpoint.work_item.map(|id| format!(", for work-item {}", triple(id))));
    text.extend(breakpoint.condition.as_ref().map(|condition| format!(", if {condition}")));
    text
}

fn source_line(stop: &Stop, (file, line): (u32, u32)) -> Option<String> {
    Some(format!("{line:<4} {}", stop.files().get(file as usize)?.line(line)?).trim_end().into())
}

/// `kernels.cl:3`
fn file_and_line(stop: &Stop, call: &Call) -> String {
    format!("{}:{}", stop.files().get(call.place.file as usize).map_or("", |file| &file.name), call.place.line)
}

/// Takes gdb's `/x` or `/8f` off the front of `text`.
pub fn split_format(text: &str) -> (&str, &str) {
    text.strip_prefix('/').map_or(("", text), |rest| rest.split_once(' ').unwrap_or((rest, "")))
}

fn variable(variable: &Variable) -> String {
    format!("{} = {}", variable.name, variable.value)
}

pub fn completions(stop: &Stop) -> Vec<String> {
    let words = [
        "locals",
        "args",
        "breakpoints",
        "display",
        "items",
        "memory",
        "get_global_id",
        "get_local_id",
        "get_group_id",
    ];
    let variables = stop.variables().into_iter().map(|variable| variable.name);
    let mut names: Vec<String> = variables.chain(stop.functions().chain(words).map(String::from)).collect();
    names.retain(|name| !name.is_empty() && printable(name) == *name);
    names.sort();
    names.dedup();
    names
}

pub fn print(stop: &Stop, text: &str) -> Result<String, Refusal> {
    Ok(match split_format(text) {
        ("", text) => format!("{} = {}", text.trim(), stop.evaluate(text)?),
        ("x", text) => format!("{} = {:x}", text.trim(), stop.evaluate(text)?),
        _ => return Err(Refusal::Malformed("the only format here is `/x`; the command `x` has more".into())),
    })
}

/// A column for each expression, and a row for each work-item or for each run of those that are alike.
pub fn across_group(stop: &Stop, expressions: &[&str]) -> Lines {
    let columns = expressions.iter().map(|it| stop.evaluate_across_group(it)).collect::<Result<Vec<_>, _>>()?;
    let cells = |(index, item): (usize, WorkItem)| {
        let progress = match item.progress {
            Progress::NotStarted => "not started".into(),
            Progress::Active(place) => format!("at {}", place.line),
            Progress::Idle(place) => format!("idle since {}", place.line),
        };
        let values = columns.iter().map(|column| match &column[index] {
            Value::Unreadable(_) => "-".into(),
            value => value.to_string(),
        });
        (item.id, [progress].into_iter().chain(values).collect())
    };
    let all: Vec<([u64; 3], Vec<String>)> = stop.work_items().into_iter().enumerate().map(cells).collect();
    let (focus, headings) = (stop.focus().id, ["", "work-item", "line"].iter().chain(expressions));
    let mut rows: Vec<Vec<String>> = vec![headings.map(ToString::to_string).collect()];
    for run in all.chunk_by(|a, b| a.1 == b.1) {
        let mark = if run.iter().any(|(id, _)| *id == focus) { "*" } else { "" };
        let mut name = triple(run[0].0);
        name.extend(run[1..].last().map(|(id, _)| format!(" to {}", triple(*id))));
        rows.push([vec![mark.into(), name], run[0].1.clone()].concat());
    }
    Ok(table(&rows, &[1, 2]))
}

pub fn examine(stop: &Stop, text: &str) -> Lines {
    let (format, text) = split_format(text);
    let (address, numbers) = stop.address(text)?;
    let (count, letters) = format.split_at(format.find(|c: char| !c.is_ascii_digit()).unwrap_or(format.len()));
    let count = if count.is_empty() { Some(8) } else { count.parse().ok().filter(|&count| count <= MAX_EXAMINED) };
    let count = count.ok_or_else(|| format!("`x` shows at most {MAX_EXAMINED} values"))?;
    // Numbers with no encoding are shown in hexadecimal.
    let (mut encoding, mut bytes) = numbers.map_or((None, 4), |(encoding, bytes)| (Some(encoding), bytes));
    for letter in letters.chars() {
        match ("bhwg".find(letter), letter) {
            (Some(power), _) => bytes = 1 << power,
            (_, 'd') => encoding = Some(Encoding::Signed),
            (_, 'u') => encoding = Some(Encoding::Unsigned),
            (_, 'f') => encoding = Some(Encoding::Float),
            (_, 'x') => encoding = None,
            _ => Err(format!("`{letter}` is not one of the formats d, u, x and f or the sizes b, h, w and g"))?,
        }
    }
    let bytes = if encoding == Some(Encoding::Float) && bytes == 1 { 4 } else { bytes };
    let cells: Vec<_> =
        stop.memory(address.flat, encoding.unwrap_or(Encoding::Unsigned), bytes)?.take(count.max(1)).collect();
    let shown = |value: &Value| match (value, encoding) {
        (Value::Int { value, .. }, None) => format!("{value:#0width$x}", width = 2 + 2 * usize::from(bytes)),
        _ => value.to_string(),
    };
    let per_row = if bytes < 4 { 8 } else { 4 };
    let rows = cells.chunks(per_row).map(|cells| {
        let values = (0..per_row).map(|index| cells.get(index).map(|(_, value)| shown(value)).unwrap_or_default());
        [format!("{}:", cells[0].0)].into_iter().chain(values).collect()
    });
    Ok(table(&rows.collect::<Vec<_>>(), &[0]))
}

/// Its rows, each after the index of its first element. A long row takes several lines.
fn grid(Array { name, shape, elements, .. }: &Array) -> Vec<String> {
    let indices = |indices: &mut dyn Iterator<Item = usize>| indices.map(|it| format!("[{it}]")).collect::<String>();
    let Some(&row) = shape.last().filter(|&&row| row > 0) else {
        return elements.iter().map(|value| format!("{name} = {value}")).collect();
    };
    let width = if row <= MAX_GRID_WIDTH { row } else { MAX_GRID_WIDTH / 2 };
    let starts = (0..elements.len().min(MAX_EXAMINED)).filter(|start| (start % row).is_multiple_of(width));
    let line = |start: usize| {
        let stride = |d: usize| shape[d + 1..].iter().fold(1, |all: usize, &len| all.saturating_mul(len));
        let label = indices(&mut (0..shape.len()).map(|d| start / stride(d) % shape[d]));
        let cell = |at: usize| elements.get(start + at).filter(|_| start % row + at < row).map(Value::to_string);
        [label].into_iter().chain((0..width).map(|at| cell(at).unwrap_or_default())).collect()
    };
    let mut lines = vec![format!("{name}{}:", indices(&mut shape.iter().copied()))];
    lines.extend(table(&starts.map(line).collect::<Vec<_>>(), &[0]));
    lines.extend((elements.len() > MAX_EXAMINED).then(|| "  ...".into()));
    lines
}

pub fn info(stop: &mut Stop, displays: &Displays, topic: &str) -> Lines {
    let variables =
        |is_parameter| stop.variables().iter().filter(|it| it.is_parameter == is_parameter).map(variable).collect();
    let topics = ["locals", "args", "breakpoints", "watchpoints", "items", "threads", "display", "memory"];
    let lines: Vec<String> = match topics.iter().position(|name| name.starts_with(topic) && !topic.is_empty()) {
        Some(0) => variables(false),
        Some(1) => variables(true),
        Some(2 | 3) => stop.session().points().map(point).collect(),
        Some(4 | 5) => across_group(stop, &[])?,
        Some(6) => displays.list(),
        Some(_) => stop.local_memory().iter().flat_map(grid).collect(),
        None => return Err("`info` takes `locals`, `args`, `breakpoints`, `display`, `items` or `memory`".into()),
    };
    Ok(if lines.is_empty() { vec!["None.".into()] } else { lines })
}

pub fn backtrace(stop: &Stop) -> Vec<String> {
    let line = |(level, call): (usize, &Call)| {
        let arguments: Vec<String> = call.arguments.iter().map(variable).collect();
        format!("#{level}  {} ({}) at {}", call.function, arguments.join(", "), file_and_line(stop, call))
    };
    stop.backtrace().iter().enumerate().map(line).collect()
}

/// The chosen call and its line.
pub fn chosen_call(stop: &Stop) -> Vec<String> {
    let source = stop.place().and_then(|place| source_line(stop, place.file_line()));
    backtrace(stop).into_iter().nth(stop.level()).into_iter().chain(source).collect()
}

impl Prompt {
    /// The focus's line, after its work-item and function if those are new, and before what is displayed.
    pub(super) fn announce(&mut self, stop: &Stop, with_instruction: bool) -> Vec<String> {
        self.listed = None;
        let Some(call) = stop.backtrace().into_iter().next() else { return Vec::new() };
        let (focus, source) = (stop.focus(), source_line(stop, call.place.file_line()));
        let mut lines = Vec::new();
        if self.announced.replace((call.id, focus.id)) != Some((call.id, focus.id)) || source.is_none() {
            let (item, group, line) = (triple(focus.id), triple(stop.group()), file_and_line(stop, &call));
            let verb = if let Progress::Active(_) = focus.progress { "in" } else { "is not active, and was last in" };
            lines.push(format!("Work-item {item} of group {group} {verb} {} at {line}", call.function));
        }
        lines.extend(source);
        lines.extend(call.instruction.filter(|_| with_instruction).map(|instruction| format!("  => {instruction}")));
        lines.extend(self.displays.show(stop));
        lines
    }

    pub(super) fn list(&mut self, stop: &Stop, line: &str) -> Lines {
        let here = stop.place().map_or((0, 0), |place| place.file_line());
        let around = |line: u32| (here.0, line.saturating_sub(LISTED_LINES / 2).max(1));
        let (file, first) = match line {
            "" => self.listed.unwrap_or(around(here.1)),
            _ => around(line.parse().map_err(|_| format!("`{line}` is not a line"))?),
        };
        let end = first.saturating_add(LISTED_LINES);
        self.listed = Some((file, end));
        let marked = |at| Some(format!("{}{}", if at == here { "=> " } else { "   " }, source_line(stop, at)?));
        let lines: Vec<String> = (first..end).filter_map(|line| marked((file, line))).collect();
        if lines.is_empty() { Err("there is no source there".into()) } else { Ok(lines) }
    }
}
