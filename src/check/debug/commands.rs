//! The debugger's commands, and those of them that run the launch or set where it stops.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use super::expression::Expression;
use super::points::{Breakpoint, Kind, Point, Target, Watchpoint};
use super::value::Result;
use super::{Debugger, Goal, Stop};
use crate::check::scene::triple;

/// Each command with its short form, its operands and its meaning.
const COMMANDS: [[&str; 4]; 22] = [
    ["break", "b", "[[FILE:]LINE|FUNCTION] [item ID] [if EXPR]", "Stop there, for any work-item or for one"],
    ["tbreak", "tb", "...", "The same, once"],
    ["watch", "wa", "EXPR", "Stop when a variable or a place in memory changes"],
    ["delete", "d", "[NUMBER...]", "Remove these breakpoints and watchpoints, or all"],
    ["continue", "c", "", "Run on"],
    ["run", "r", "", "Run from the start"],
    ["step", "s", "[COUNT]", "Run to the work-item's next line"],
    ["next", "n", "[COUNT]", "The same, without stopping inside calls"],
    ["stepi", "si", "[COUNT]", "Run one SPIR-V instruction"],
    ["finish", "fin", "", "Run until this function returns"],
    ["print", "p", "[/x] EXPR", "Show a value: `i`, `v.x`, `a[i + 1]`, `a[0]@8`, `*p`, `%12`"],
    ["table", "t", "EXPR[, EXPR...]", "Show values for every work-item of the group"],
    ["x", "x", "[/COUNT FORMAT SIZE] EXPR", "Show memory; the formats are d, u, x and f, and the sizes b, h, w and g"],
    ["info", "i", "locals|args|breakpoints|items", "List those"],
    ["item", "it", "[ID]", "Follow the work-item with this global id, such as `5` or `3,2`"],
    ["backtrace", "bt", "", "Show the calls that the work-item is in"],
    ["up", "up", "", "Look at the caller"],
    ["down", "do", "", "Look at the callee"],
    ["list", "l", "[LINE]", "Show the source"],
    ["detach", "det", "", "Run to the end with no more stops"],
    ["help", "h", "", "Show this"],
    ["quit", "q", "", "Leave"],
];

pub fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|command| command[0]).collect()
}

/// A command may be given by its short form, or by any start that is not another's too.
fn resolve(word: &str) -> Result<&'static str> {
    let word =
        [("where", "bt"), ("thread", "it"), ("exit", "q")].iter().find(|it| it.0 == word).map_or(word, |it| it.1);
    let exact = COMMANDS.iter().find(|command| command[..2].contains(&word)).map(|command| command[0]);
    let starting: Vec<&str> = names().into_iter().filter(|name| name.starts_with(word) && !word.is_empty()).collect();
    match (exact, &starting[..]) {
        (Some(name), _) | (_, &[name]) => Ok(name),
        (_, []) => Err(format!("there is no command `{word}`; `help` lists them")),
        _ => Err(format!("`{word}` could be {}", starting.join(" or "))),
    }
}

/// `5`, `3,2` or `(3, 2, 0)`.
fn parse_id(text: &str) -> Result<[u64; 3]> {
    let parts = text.split([',', ' ', '(', ')']).filter(|part| !part.is_empty());
    match parts.map(str::parse).collect::<core::result::Result<Vec<u64>, _>>() {
        Ok(parts) if (1..=3).contains(&parts.len()) => Ok([0, 1, 2].map(|d| parts.get(d).copied().unwrap_or(0))),
        _ => Err(format!("`{text}` is not a global id, such as `5` or `3,2`")),
    }
}

/// What comes before a keyword, and what comes after it if it is there.
fn split_at_word<'t>(text: &'t str, word: &str) -> (&'t str, Option<&'t str>) {
    let stands_alone = |&(at, _): &(usize, &str)| {
        (at == 0 || text[..at].ends_with(' '))
            && text[at + word.len()..].chars().next().is_none_or(|c| " (".contains(c))
    };
    let found = text.match_indices(word).find(stands_alone);
    found.map_or((text, None), |(at, _)| (text[..at].trim(), Some(text[at + word.len()..].trim())))
}

impl Debugger {
    /// Gives what to wait for, if the command lets the launch go on.
    pub(super) fn obey(&mut self, stop: Stop, line: &str) -> Result<Option<Goal>> {
        let line = if line.is_empty() { self.last_command.clone() } else { line.to_string() };
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (word, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        let (name, rest) = (resolve(if word.is_empty() { rest } else { word })?, rest.trim());
        self.last_command = match name {
            "list" => name.into(),
            "continue" | "step" | "next" | "stepi" | "finish" | "up" | "down" => line.clone(),
            _ => String::new(),
        };
        if !rest.is_empty() && COMMANDS.iter().any(|command| command[0] == name && command[2].is_empty()) {
            return Err(format!("`{name}` takes nothing after it"));
        }
        let frame = self.inspector(stop).step.map(|step| &stop.scene.probed.frames[step.frame as usize]);
        let depth = frame.map_or(0, |frame| frame.depth);
        let text = match name {
            "continue" => return Ok(Some(Goal::Nothing)),
            "run" => return Ok(Some(if self.has_moved { Goal::Restart } else { Goal::Nothing })),
            "step" => return self.repeat(Goal::Line(usize::MAX), rest),
            "next" => return self.repeat(Goal::Line(depth), rest),
            "stepi" => return self.repeat(Goal::Instruction(usize::MAX), rest),
            "finish" => return Ok(Some(Goal::Instruction(depth))),
            "detach" => return Ok(Some(Goal::Detached)),
            "quit" => return Ok(Some(Goal::Quit)),
            "item" => return self.switch(stop, rest),
            "break" | "tbreak" => self.add_breakpoint(stop, rest, name == "tbreak")?,
            "watch" => self.add_watchpoint(stop, rest)?,
            "delete" => return self.delete(rest).map(|()| None),
            "print" => self.print(stop, rest)?,
            "table" => self.table(stop, rest)?,
            "x" => self.examine(stop, rest)?,
            "info" => self.info(stop, rest)?,
            "backtrace" => self.backtrace(stop, 0..usize::MAX),
            "up" | "down" => self.climb(stop, if name == "up" { 1 } else { -1 })?,
            "list" => self.list(stop, rest)?,
            _ => help(),
        };
        self.console.write(&text);
        Ok(None)
    }

    fn repeat(&mut self, goal: Goal, count: &str) -> Result<Option<Goal>> {
        let parsed = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|&count| count > 0) };
        self.repeats = parsed.ok_or_else(|| format!("`{count}` is not a count"))?;
        Ok(Some(goal))
    }

    fn switch(&mut self, stop: Stop, id: &str) -> Result<Option<Goal>> {
        if !id.is_empty() {
            let id = parse_id(id)?;
            let (group, item) =
                stop.scene.grid.find(id).ok_or_else(|| format!("there is no work-item {}", triple(id)))?;
            if group < stop.scene.group {
                return Err(format!("work-item {} has finished; break for it, and `run` again", triple(id)));
            }
            if group > stop.scene.group || self.state.steps.get(item).is_none_or(Option::is_none) {
                return Ok(Some(Goal::Item(group, item)));
            }
            self.focus = item;
        }
        (self.level, self.announced, self.listed) = (0, None, None);
        self.announce(stop, false);
        Ok(None)
    }

    fn add_point(&mut self, title: &str, description: String, kind: Kind) -> String {
        self.points_made += 1;
        let text = format!("{title} {}: {description}", self.points_made);
        self.points.push(Point { number: self.points_made, description, kind });
        text
    }

    fn add_breakpoint(&mut self, stop: Stop, text: &str, is_temporary: bool) -> Result<String> {
        let (scene, here) = (stop.scene, self.place(stop));
        let (text, condition) = split_at_word(text, "if");
        let (target, item) = split_at_word(text, "item");
        let target = if target.is_empty() {
            Target::Line(here.file, here.line)
        } else {
            Target::parse(scene, target, here.file)?
        };
        if !target.exists(scene) {
            return Err("there is no code at that line or after it".into());
        }
        let (steps, item) = (target.steps(scene), item.map(parse_id).transpose()?);
        let mut description = match (steps.first().map(|&index| scene.probed.probes[index].place), &target) {
            (Some(place), _) => format!("{}:{}", scene.files()[place.file as usize].name, place.line),
            (None, Target::Line(_, line)) => format!("line {line}, which is not in this kernel"),
            (None, Target::Function(name)) => format!("`{name}`, which is not in this kernel"),
        };
        description.extend(item.map(|id| format!(", for work-item {}", triple(id))));
        description.extend(condition.map(|condition| format!(", if {condition}")));
        let condition = condition.map(Expression::parse).transpose()?;
        let point = Breakpoint { target, item, condition, is_temporary, steps };
        Ok(self.add_point("Breakpoint", description, Kind::Break(point)))
    }

    fn add_watchpoint(&mut self, stop: Stop, text: &str) -> Result<String> {
        let inspector = self.inspector(stop);
        let object = inspector.object(&Expression::parse(text)?)?;
        inspector.bits(object, 1)?;
        let point = Watchpoint::new(inspector, object);
        Ok(self.add_point("Watchpoint", text.into(), Kind::Watch(point)))
    }

    fn delete(&mut self, numbers: &str) -> Result<()> {
        if numbers.is_empty() {
            self.points.clear();
        }
        for number in numbers.split_whitespace() {
            let index = self.points.iter().position(|point| number.parse() == Ok(point.number));
            self.points.remove(index.ok_or_else(|| format!("there is no breakpoint or watchpoint {number}"))?);
        }
        Ok(())
    }
}

fn help() -> String {
    let line = |[name, short, operands, meaning]: [&str; 4]| {
        let usage = format!("{short:>4}  {name} {operands}");
        if usage.len() > 32 { format!("{usage}\n{:34}{meaning}\n", "") } else { format!("{usage:34}{meaning}\n") }
    };
    COMMANDS.map(line).concat() + "An empty line repeats a command that moves."
}
