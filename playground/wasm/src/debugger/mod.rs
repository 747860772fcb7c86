//! Passes the page's orders to the debugger's session. `../../src/engine/debugger.ts` has their form.

mod description;

use serde_json::Value;
use spirloom::Launch;
use spirloom::check::debug::{Breakpoint, Cause, Following, Motion, Refusal, Stop, Target};

use crate::request::{list, text};

#[derive(Default)]
pub struct Debugger {
    /// The page's breakpoints as they were last set, and what came of each.
    breakpoints: Vec<Value>,
    numbers: Vec<Result<usize, String>>,
    /// Why the last command was not obeyed.
    refusal: Option<String>,
    /// Whether the launch has been interrupted only to have its breakpoints set.
    is_to_go_on: bool,
}

impl Debugger {
    /// Gives whether the launch is to run on, as one does that has no debugger.
    pub fn obey(&mut self, launch: &mut Launch<'_>, orders: &Value) -> bool {
        let command = &orders["command"];
        let Some(mut stop) = launch.stop() else {
            let is_paused = command["kind"] == "pause";
            if let Some(session) = launch.session()
                && (is_paused || list(&orders["breakpoints"]) != self.breakpoints && !session.is_going_back())
            {
                session.interrupt();
                self.is_to_go_on = !is_paused;
            }
            return true;
        };
        self.set_breakpoints(&mut stop, orders);
        if std::mem::take(&mut self.is_to_go_on) {
            return command["kind"] != "pause";
        }
        let moves = carry_out(&mut stop, command);
        self.refusal = moves.as_ref().err().map(Refusal::to_string);
        moves.unwrap_or(false)
    }

    /// The stop, if there is one that the user should see.
    pub fn describe(&mut self, launch: &mut Launch<'_>, orders: &Value) -> Option<Value> {
        let mut stop = launch.stop()?;
        self.is_to_go_on &= matches!(stop.session().causes(), [Cause::Interrupted]);
        if self.is_to_go_on {
            return None;
        }
        self.set_breakpoints(&mut stop, orders);
        let mut description = description::of(&mut stop, orders);
        let refusals = self.refusal.iter().chain(self.numbers.iter().filter_map(|number| number.as_ref().err()));
        description["refusals"] = refusals.cloned().collect();
        Some(description)
    }

    fn set_breakpoints(&mut self, stop: &mut Stop<'_>, orders: &Value) {
        let wanted = list(&orders["breakpoints"]);
        if wanted == self.breakpoints {
            return;
        }
        self.numbers.drain(..).flatten().for_each(|number| _ = stop.session().remove_point(number));
        for point in wanted {
            let number = breakpoint(stop, point).and_then(|breakpoint| stop.set_breakpoint(breakpoint));
            self.numbers.push(number.map_err(|refusal| format!("the breakpoint on line {}: {refusal}", point["line"])));
        }
        self.breakpoints = wanted.into();
    }
}

fn id(value: &Value) -> [u64; 3] {
    [0, 1, 2].map(|axis| value[axis].as_u64().unwrap_or(u64::MAX))
}

fn breakpoint(stop: &Stop<'_>, point: &Value) -> Result<Breakpoint, Refusal> {
    let file = stop.files().iter().position(|file| point["file"] == file.name).ok_or("that file has no code")?;
    let line = point["line"].as_u64().unwrap_or_default() as u32;
    let mut breakpoint = Breakpoint::at(Target::Line { file: file as u32, line });
    breakpoint.condition = Some(text(&point["condition"]).trim()).filter(|it| !it.is_empty()).map(String::from);
    Ok(breakpoint)
}

/// Gives whether the command leads away from the stop.
fn carry_out(stop: &mut Stop<'_>, command: &Value) -> Result<bool, Refusal> {
    let item = id(&command["item"]);
    match text(&command["kind"]) {
        "continue" => stop.go(Motion::Continue),
        "next" => stop.go(Motion::Next(1)),
        "step" => stop.go(Motion::Step(1)),
        "finish" => stop.go(Motion::Finish),
        "back" => stop.go_back(Motion::Next(1))?,
        "reverse" => stop.go_back(Motion::Continue)?,
        "follow" => return Ok(stop.follow(item)? == Following::Later),
        "level" => return stop.choose_call(command["level"].as_u64().unwrap_or_default() as usize).map(|()| false),
        "reach" => {
            let mut breakpoint = breakpoint(stop, command)?;
            let here = stop.place().map(|place| Target::Line { file: place.file, line: place.line });
            if here.as_ref() == Some(&breakpoint.target) {
                return Ok(stop.follow(item)? == Following::Later);
            }
            (breakpoint.work_item, breakpoint.is_temporary) = (Some(item), true);
            stop.set_breakpoint(breakpoint)?;
            stop.go(Motion::Continue);
        }
        _ => return Ok(false),
    }
    Ok(true)
}
