//! The debugger's commands that only look.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use core::ops::Range;

use super::expression::Expression;
use super::value::{self, Inspector, Object, Result, Value};
use super::{Debugger, Stop};
use crate::check::scene::{Scene, triple};
use crate::check::table::table;
use crate::probes::symbols::{Place, Type, Variable};

const LISTED_LINES: u32 = 10;
const MAX_EXAMINED: u64 = 4096;

fn source_line(scene: &Scene, file: u32, line: u32) -> Option<String> {
    Some(format!("{line:<4} {}", scene.files().get(file as usize)?.line(line)?).trim_end().into())
}

/// Takes gdb's `/x` or `/8f` off the front of `text`.
fn split_format(text: &str) -> (&str, &str) {
    text.strip_prefix('/').map_or(("", text), |rest| rest.split_once(' ').unwrap_or((rest, "")))
}

fn describe(inspector: Inspector, variable: &Variable) -> String {
    let shown = inspector.variable(variable).and_then(|value| inspector.show(value, false));
    format!("{} = {}", variable.name, shown.unwrap_or_else(|complaint| format!("<{complaint}>")))
}

impl Debugger {
    /// Where the focus is, in the call that the user has chosen.
    pub(super) fn place(&self, Stop { scene, .. }: Stop) -> Place {
        self.calls(scene).get(self.level).map_or(Place::NOWHERE, |&index| scene.probed.probes[index].place)
    }

    /// Whether a work-item is among those that are about to run.
    fn is_active(stop: Stop, item: usize) -> bool {
        stop.view.lanes().contains(item.wrapping_sub(stop.view.first()))
    }

    /// `scale at kernels.cl:3`
    fn function_and_line(scene: &Scene, index: usize) -> (String, String) {
        let (probed, place) = (scene.probed, scene.probed.probes[index].place);
        let function = probed.step(index).map_or(0, |step| probed.frames[step.frame as usize].function);
        let name = probed.symbols.functions.get(&function).filter(|name| !name.is_empty()).cloned();
        let file = scene.files().get(place.file as usize).map_or("", |file| &file.name);
        (name.unwrap_or_else(|| format!("%{function}")), format!("{file}:{}", place.line))
    }

    /// Shows the focus's line, after its work-item and function if those are new.
    pub(super) fn announce(&mut self, stop: Stop, with_instruction: bool) {
        let scene = stop.scene;
        let Some(&index) = self.calls(scene).first() else { return };
        let (placed, symbols) = (&scene.probed.probes[index], &scene.probed.symbols);
        let now = scene.probed.step(index).map(|step| (step.frame, scene.group, self.focus));
        let source = source_line(scene, placed.place.file, placed.place.line);
        let mut lines = Vec::new();
        if core::mem::replace(&mut self.announced, now) != now || source.is_none() {
            let (function, line) = Self::function_and_line(scene, index);
            let (item, group) = (scene.name_of(self.focus), triple(scene.grid.group_id(scene.group)));
            let verb = if Self::is_active(stop, self.focus) { "in" } else { "is not active, and was last in" };
            lines.push(format!("Work-item {item} of group {group} {verb} {function} at {line}"));
        }
        lines.extend(source);
        if with_instruction && !symbols.files.is_empty() {
            let found = symbols.listing.binary_search_by_key(&placed.word, |line| line.0);
            lines.extend(found.map(|index| format!("  => {}", symbols.listing[index].1.trim_start())));
        }
        self.console.write(&lines.join("\n"));
    }

    pub(super) fn completions(&self, stop: Stop) -> Vec<String> {
        let variables = self.inspector(stop).variables().into_iter().map(|variable| &*variable.name);
        let functions = stop.scene.probed.symbols.functions.values().map(|name| &**name);
        let words = ["locals", "args", "breakpoints", "items", "get_global_id", "get_local_id", "get_group_id"];
        let mut names: Vec<String> = variables.chain(functions).chain(words).map(String::from).collect();
        names.retain(|name| !name.is_empty());
        names.sort();
        names.dedup();
        names
    }

    pub(super) fn print(&self, stop: Stop, text: &str) -> Result<String> {
        let (inspector, (format, text)) = (self.inspector(stop), split_format(text));
        if !["", "x"].contains(&format) {
            return Err("`print` has only the format `/x`; `x` has more".into());
        }
        let value = inspector.evaluate(&Expression::parse(text)?)?;
        Ok(format!("{} = {}", text.trim(), inspector.show(value, format == "x")?))
    }

    /// A row for each work-item, or for each run of those that are alike.
    fn across_group(&self, stop: Stop, headings: Vec<String>, cells: impl Fn(usize) -> Vec<String>) -> String {
        let scene = stop.scene;
        let state = |item: usize| match self.state.steps.get(item).copied().flatten() {
            None => "not started".into(),
            Some(index) if Self::is_active(stop, item) => format!("at {}", scene.probed.probes[index].place.line),
            Some(index) => format!("idle since {}", scene.probed.probes[index].place.line),
        };
        let all: Vec<(usize, Vec<String>)> =
            (0..scene.items).map(|item| (item, [vec![state(item)], cells(item)].concat())).collect();
        let mut rows = vec![[["", "work-item", "line"].map(String::from).to_vec(), headings].concat()];
        for run in all.chunk_by(|a, b| a.1 == b.1) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let mark = if (first..=last).contains(&self.focus) { "*" } else { "" };
            let name = scene.name_of(first)
                + &if first == last { String::new() } else { format!(" to {}", scene.name_of(last)) };
            rows.push([vec![mark.into(), name], run[0].1.clone()].concat());
        }
        table(&rows, &[1, 2]).trim_end().into()
    }

    pub(super) fn table(&self, stop: Stop, text: &str) -> Result<String> {
        let (inspector, texts) = (self.inspector(stop), text.split(',').map(str::trim));
        let expressions = texts.clone().map(Expression::parse).collect::<Result<Vec<_>>>()?;
        let show = |item: usize, expression| {
            let inspector = Inspector { item, ..inspector };
            inspector.show(inspector.evaluate(expression)?, false)
        };
        // What fails for every work-item is a mistake in the command.
        for expression in expressions.iter().filter(|it| (0..stop.scene.items).all(|item| show(item, it).is_err())) {
            show(self.focus, expression)?;
        }
        let cells = |item| expressions.iter().map(|it| show(item, it).unwrap_or_else(|_| "-".into())).collect();
        Ok(self.across_group(stop, texts.map(String::from).collect(), cells))
    }

    pub(super) fn examine(&self, stop: Stop, text: &str) -> Result<String> {
        let (inspector, (format, text)) = (self.inspector(stop), split_format(text));
        let (address, ty) = match inspector.scalar(&Expression::parse(text)?)? {
            Value::Pointer(address, ty) => (address, ty),
            Value::Int(address) => (address as u64, 0),
            _ => return Err("`x` takes a pointer, an array or an address".into()),
        };
        let (count, letters) = format.split_at(format.find(|c: char| !c.is_ascii_digit()).unwrap_or(format.len()));
        let count = if count.is_empty() { Some(8) } else { count.parse().ok().filter(|&count| count <= MAX_EXAMINED) };
        let count = count.ok_or_else(|| format!("`x` shows at most {MAX_EXAMINED} values"))?;
        let inner = |ty: &&Type| match **ty {
            Type::Vector(element, _) | Type::Array(element, _) => inspector.ty(element),
            _ => None,
        };
        let (mut style, mut bytes) = match core::iter::successors(inspector.ty(ty), inner).take(8).last() {
            Some(&Type::Int { bytes, signed }) => (if signed { 'd' } else { 'u' }, bytes),
            Some(&Type::Float { bytes }) => ('f', bytes),
            _ => ('x', 4),
        };
        for letter in letters.chars() {
            match ("bhwg".find(letter), letter) {
                (Some(power), _) => bytes = 1 << power,
                (_, 'd' | 'u' | 'x' | 'f') => style = letter,
                _ => {
                    return Err(format!(
                        "`{letter}` is not one of the formats d, u, x and f or the sizes b, h, w and g"
                    ));
                }
            }
        }
        let bytes = if style == 'f' && bytes == 1 { 4 } else { bytes };
        let (start, per_row) = (inspector.at(address, ty)?, if bytes < 4 { 8 } else { 4 });
        inspector.bits(start, bytes)?;
        let mut rows: Vec<Vec<String>> = Vec::new();
        for distance in (0..count.max(1)).map(|index| index * u64::from(bytes)) {
            let Ok(bits) = inspector.bits(Object { offset: start.offset + distance, ..start }, bytes) else { break };
            if rows.last().is_none_or(|row| row.len() > per_row) {
                rows.push(vec![inspector.show_address(address + distance) + ":"]);
            }
            let shown = bits.map_or("<unset>".into(), |bits| match style {
                'f' => value::show_float(bits, bytes),
                'x' => format!("{bits:#0width$x}", width = 2 + 2 * usize::from(bytes)),
                _ => value::integer(bits, bytes, style == 'd').to_string(),
            });
            rows.last_mut().into_iter().for_each(|row| row.push(shown.clone()));
        }
        rows.iter_mut().for_each(|row| row.resize(1 + per_row, String::new()));
        Ok(table(&rows, &[0]).trim_end().into())
    }

    pub(super) fn info(&self, stop: Stop, topic: &str) -> Result<String> {
        let inspector = self.inspector(stop);
        let variables = |is_parameter: bool| {
            let chosen = inspector.variables().into_iter().filter(|variable| variable.is_parameter == is_parameter);
            chosen.map(|variable| describe(inspector, variable)).collect()
        };
        let topics = ["locals", "args", "breakpoints", "watchpoints", "items", "threads"];
        let lines: Vec<String> = match topics.iter().position(|name| name.starts_with(topic) && !topic.is_empty()) {
            Some(0) => variables(false),
            Some(1) => variables(true),
            Some(2 | 3) => self.points.iter().map(|point| format!("{}: {}", point.number, point.description)).collect(),
            Some(_) => vec![self.across_group(stop, Vec::new(), |_| Vec::new())],
            None => return Err("`info` takes `locals`, `args`, `breakpoints` or `items`".into()),
        };
        Ok(if lines.is_empty() { "None.".into() } else { lines.join("\n") })
    }

    pub(super) fn backtrace(&self, stop: Stop, levels: Range<usize>) -> String {
        let calls = self.calls(stop.scene).into_iter().enumerate().filter(|(level, _)| levels.contains(level));
        let lines = calls.map(|(level, index)| {
            let inspector = Inspector { step: stop.scene.probed.step(index), ..self.inspector(stop) };
            let parameters = inspector.variables().into_iter().filter(|variable| variable.is_parameter);
            let parameters: Vec<String> = parameters.map(|variable| describe(inspector, variable)).collect();
            let (function, line) = Self::function_and_line(stop.scene, index);
            format!("#{level}  {function} ({}) at {line}", parameters.join(", "))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(super) fn climb(&mut self, stop: Stop, by: isize) -> Result<String> {
        let level = self.level.checked_add_signed(by).filter(|&level| level < self.calls(stop.scene).len());
        self.level = level.ok_or(if by > 0 { "this is the outermost call" } else { "this is the innermost call" })?;
        self.listed = None;
        let (frame, place) = (self.backtrace(stop, self.level..self.level + 1), self.place(stop));
        Ok(source_line(stop.scene, place.file, place.line).into_iter().fold(frame, |frame, line| frame + "\n" + &line))
    }

    pub(super) fn list(&mut self, stop: Stop, line: &str) -> Result<String> {
        let here = self.place(stop);
        let around = |line: u32| (here.file, line.saturating_sub(LISTED_LINES / 2).max(1));
        let (file, first) = match line {
            "" => self.listed.unwrap_or(around(here.line)),
            _ => around(line.parse().map_err(|_| format!("`{line}` is not a line"))?),
        };
        let end = first.saturating_add(LISTED_LINES);
        self.listed = Some((file, end));
        let mark = |line: u32| if (file, line) == here.file_line() { "=> " } else { "   " };
        let lines =
            (first..end).filter_map(|line| Some(format!("{}{}", mark(line), source_line(stop.scene, file, line)?)));
        Some(lines.collect::<Vec<_>>().join("\n"))
            .filter(|text| !text.is_empty())
            .ok_or("there is no source there".into())
    }
}
