//! Parses the debugger's commands, and carries out those that run the launch or set where it stops.

use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};

use super::{AT_END, Ending, Prompt, show};
use crate::debug::{Breakpoint, Following, Motion, Refusal, Stop, Target};

type Result<T> = core::result::Result<T, Refusal>;

/// What comes of a command.
pub enum Reply {
    /// These are shown, and the launch stays where it is.
    Lines(Vec<String>),
    /// The launch goes on.
    Go,
    End(Ending),
}

/// Each command with its short form, its operands and its meaning.
const COMMANDS: [[&str; 4]; 31] = [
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
    ["until", "u", "[[FILE:]LINE|FUNCTION]", "Run to a line further down, which leaves a loop; or to that place"],
    ["reverse-continue", "rc", "", "Go back to a breakpoint or watchpoint, or to the beginning"],
    ["reverse-step", "rs", "[COUNT]", "Go back to the work-item's previous line"],
    ["reverse-next", "rn", "[COUNT]", "The same, without stopping inside calls"],
    ["reverse-stepi", "rsi", "[COUNT]", "Go back one SPIR-V instruction"],
    ["reverse-finish", "rf", "", "Go back to where this function was called"],
    ["print", "p", "[/x] EXPR", "Show a value: `i`, `v.x`, `a[i + 1]`, `a[0]@8`, `(uint)x >> 4`, `%12`"],
    ["display", "disp", "[/x] [EXPR]", "Show a value at every stop"],
    ["undisplay", "und", "[NUMBER...]", "Stop showing these, or all"],
    ["set", "set", "[var] PLACE = EXPR", "Change a variable of the work-item, or a place in memory"],
    ["table", "t", "EXPR[, EXPR...]", "Show values for every work-item of the group"],
    ["x", "x", "[/COUNT FORMAT SIZE] EXPR", "Show memory; the formats are d, u, x and f, and the sizes b, h, w and g"],
    ["info", "i", "locals|args|breakpoints|display|items|memory", "List those; `memory` is the group's local memory"],
    ["item", "it", "[ID]", "Follow the work-item with this global id, such as `5` or `3,2`"],
    ["backtrace", "bt", "", "Show the calls that the work-item is in"],
    ["up", "up", "", "Look at the caller"],
    ["down", "do", "", "Look at the callee"],
    ["list", "l", "[LINE]", "Show the source"],
    ["detach", "det", "", "Run to the end with no more stops"],
    ["help", "h", "", "Show this"],
    ["quit", "q", "", "Leave"],
];

/// What a command that moves starts with, to move the other way.
const REVERSE: &str = "reverse-";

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
        (_, []) => Err(format!("there is no command `{word}`; `help` lists them").into()),
        _ => Err(format!("`{word}` could be {}", starting.join(" or ")).into()),
    }
}

/// `5`, `3,2` or `(3, 2, 0)`.
fn parse_id(text: &str) -> Result<[u64; 3]> {
    let parts = text.split([',', ' ', '(', ')']).filter(|part| !part.is_empty());
    match parts.map(str::parse).collect::<core::result::Result<Vec<u64>, _>>() {
        Ok(parts) if (1..=3).contains(&parts.len()) => Ok([0, 1, 2].map(|d| parts.get(d).copied().unwrap_or(0))),
        _ => Err(format!("`{text}` is not a global id, such as `5` or `3,2`").into()),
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

/// `12`, `file.cl:12` or `function`. A bare line is in the file of the chosen call, and nothing stands for its line.
fn parse_target(stop: &Stop, text: &str) -> Result<Target> {
    let here = stop.place().map_or((0, 0), |place| place.file_line());
    let (file, line) = text.rsplit_once(':').map_or((None, text), |(file, line)| (Some(file), line));
    let Ok(line) = (if text.is_empty() { Ok(here.1) } else { line.parse() }) else {
        return Ok(Target::Function(text.into()));
    };
    let Some(file) = file else { return Ok(Target::Line { file: here.0, line }) };
    let is_meant = |name: &str| name.strip_suffix(file).is_some_and(|it| it.is_empty() || it.ends_with(['/', '\\']));
    let number = stop.files().iter().position(|known| is_meant(&known.name));
    Ok(Target::Line { file: number.ok_or_else(|| format!("the module has no file `{file}`"))? as u32, line })
}

fn parse_breakpoint(stop: &Stop, text: &str, is_temporary: bool) -> Result<Breakpoint> {
    let (text, condition) = split_at_word(text, "if");
    let (target, item) = split_at_word(text, "item");
    let mut breakpoint = Breakpoint::at(parse_target(stop, target)?);
    breakpoint.work_item = item.map(parse_id).transpose()?;
    (breakpoint.condition, breakpoint.is_temporary) = (condition.map(String::from), is_temporary);
    Ok(breakpoint)
}

/// The two sides of `var x = 1`. Those of `x += 1` are `x` and `x + (1)`.
fn parse_assignment(text: &str) -> Result<(&str, String)> {
    let starts_place = |rest: &&str| rest.trim_start().starts_with(|c: char| c.is_alphabetic() || "_(*".contains(c));
    let keyword =
        |word| text.strip_prefix(word).filter(|rest| !rest.trim_start().starts_with("*=")).filter(starts_place);
    let text = ["var ", "variable "].into_iter().find_map(keyword).unwrap_or(text);
    let is_comparison = |at: usize| {
        let is_shift = text[..at].ends_with("<<") || text[..at].ends_with(">>");
        text[at + 1..].starts_with('=') || text[..at].ends_with(['=', '!', '<', '>']) && !is_shift
    };
    let at = text.match_indices('=').map(|(at, _)| at).find(|&at| !is_comparison(at));
    let (left, value) = text.split_at(at.ok_or("`set` takes an assignment, such as `set a[i] = 5`")?);
    let target = left.trim_end_matches(|c| "+-*/%&|^<>".contains(c));
    Ok(match (target.trim(), &left[target.len()..], &value[1..]) {
        (target, "", value) => (target, value.into()),
        (target, operator, value) => (target, format!("{target} {operator} ({value})")),
    })
}

/// The expressions between commas, of which one in a character constant is none.
fn split_list(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let separates = |character| {
        is_quoted ^= character == '\'' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == ',' && !is_quoted
    };
    text.split(separates).map(str::trim).collect()
}

fn parse_count(text: &str) -> Result<usize> {
    let count = if text.is_empty() { Some(1) } else { text.parse().ok().filter(|&count| count > 0) };
    Ok(count.ok_or_else(|| format!("`{text}` is not a count"))?)
}

impl Prompt {
    pub(super) fn obey(&mut self, stop: &mut Stop, line: &str) -> Result<Reply> {
        let line = if line.is_empty() { self.last_command.clone() } else { line.to_string() };
        if line.is_empty() || line.starts_with('#') {
            return Ok(Reply::Lines(Vec::new()));
        }
        let start = if line.starts_with(REVERSE) { REVERSE.len() } else { 0 };
        let (word, rest) = line.split_at(line.len() - line[start..].trim_start_matches(char::is_alphabetic).len());
        let (name, rest) = (resolve(if word.is_empty() { rest } else { word })?, rest.trim());
        let verb = name.trim_start_matches(REVERSE);
        self.last_command = match verb {
            "list" => name.into(),
            "continue" | "step" | "next" | "stepi" | "finish" | "until" | "up" | "down" => line.clone(),
            _ => String::new(),
        };
        if !rest.is_empty() && COMMANDS.iter().any(|command| command[0] == name && command[2].is_empty()) {
            return Err(format!("`{name}` takes nothing after it").into());
        }
        let motion = match verb {
            "quit" => return Ok(Reply::End(Ending::Quit)),
            "run" if self.has_moved || stop.session().is_at_end => return Ok(Reply::End(Ending::Restart)),
            "continue" | "step" | "next" | "stepi" | "finish" | "until" if verb == name && stop.session().is_at_end => {
                return Ok(Reply::Lines(vec![AT_END.into()]));
            }
            "run" | "continue" => Motion::Continue,
            "step" => Motion::Step(parse_count(rest)?),
            "next" => Motion::Next(parse_count(rest)?),
            "stepi" => Motion::Instructions(parse_count(rest)?),
            "finish" => Motion::Finish,
            "until" if rest.is_empty() => Motion::Until,
            "until" => return stop.go_to(&parse_target(stop, rest)?).map(|()| Reply::Go),
            "detach" => {
                stop.session().detach();
                return Ok(Reply::Go);
            }
            "item" => return self.switch(stop, rest),
            _ => return self.answer(stop, name, rest).map(Reply::Lines),
        };
        if verb == name {
            stop.go(motion);
        } else {
            stop.go_back(motion)?;
        }
        self.is_by_instruction = verb == "stepi";
        Ok(Reply::Go)
    }

    /// Carries out a command that leaves the launch where it is.
    fn answer(&mut self, stop: &mut Stop, name: &str, rest: &str) -> Result<Vec<String>> {
        let confirm = |stop: &mut Stop, title: &str, number: usize| {
            stop.session()
                .points()
                .filter(|it| it.0 == number)
                .map(|it| format!("{title} {}", show::point(it)))
                .collect()
        };
        match name {
            "break" | "tbreak" => {
                let number = stop.set_breakpoint(parse_breakpoint(stop, rest, name == "tbreak")?)?;
                Ok(confirm(stop, "Breakpoint", number))
            }
            "watch" => stop.set_watchpoint(rest).map(|number| confirm(stop, "Watchpoint", number)),
            "delete" => delete(stop, rest).map(|()| Vec::new()),
            "print" => Ok(vec![show::print(stop, rest)?]),
            "display" if rest.is_empty() => Ok(self.displays.show(stop)),
            "display" => Ok(vec![self.displays.add(stop, rest)?]),
            "undisplay" => self.displays.remove(rest).map(|()| Vec::new()),
            "set" => {
                let (target, value) = parse_assignment(rest)?;
                Ok(vec![format!("{target} = {}", stop.assign(target, &value)?)])
            }
            "table" => show::across_group(stop, &split_list(rest)),
            "x" => show::examine(stop, rest),
            "info" => show::info(stop, &self.displays, rest),
            "backtrace" => Ok(show::backtrace(stop)),
            "up" | "down" => {
                let (by, end) = if name == "up" { (1, "outermost") } else { (-1, "innermost") };
                let chosen = stop.level().checked_add_signed(by).and_then(|level| stop.choose_call(level).ok());
                chosen.ok_or_else(|| format!("this is the {end} call"))?;
                self.listed = None;
                Ok(show::chosen_call(stop))
            }
            "list" => self.list(stop, rest),
            _ => Ok(help()),
        }
    }

    fn switch(&mut self, stop: &mut Stop, id: &str) -> Result<Reply> {
        if !id.is_empty() && stop.follow(parse_id(id)?)? == Following::Later && !stop.session().is_at_end {
            return Ok(Reply::Go);
        }
        // A work-item that faults before its first step is in no call.
        _ = stop.choose_call(0);
        self.announced = None;
        Ok(Reply::Lines(self.announce(stop, false)))
    }
}

fn delete(stop: &mut Stop, numbers: &str) -> Result<()> {
    let session = stop.session();
    if numbers.is_empty() {
        let all: Vec<usize> = session.points().map(|(number, _)| number).collect();
        all.into_iter().for_each(|number| _ = session.remove_point(number));
    }
    for number in numbers.split_whitespace() {
        let removed = number.parse().ok().and_then(|number| session.remove_point(number));
        removed.ok_or_else(|| format!("there is no breakpoint or watchpoint {number}"))?;
    }
    Ok(())
}

fn help() -> Vec<String> {
    let lines = |[name, short, operands, meaning]: [&str; 4]| match format!("{short:>4}  {name} {operands}") {
        usage if usage.len() > 32 => vec![usage, format!("{:34}{meaning}", "")],
        usage => vec![format!("{usage:34}{meaning}")],
    };
    COMMANDS.into_iter().flat_map(lines).chain(["An empty line repeats a command that moves.".into()]).collect()
}
