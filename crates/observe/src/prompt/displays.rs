//! The expressions that are shown at every stop.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::show;
use crate::debug::{Refusal, Stop};

#[derive(Default)]
pub struct Displays {
    /// Each with its number, as `print` takes it.
    shown: Vec<(usize, String)>,
    made: usize,
}

/// One that has no value just now says why.
fn line(stop: &Stop, number: usize, text: &str) -> Result<String, Refusal> {
    match show::print(stop, text) {
        Ok(line) => Ok(format!("{number}: {line}")),
        Err(refusal @ (Refusal::UnknownVariable(_) | Refusal::Malformed(_))) => Err(refusal),
        Err(refusal) => Ok(format!("{number}: {} = <{refusal}>", show::split_format(text).1.trim())),
    }
}

impl Displays {
    /// Gives its first line.
    pub fn add(&mut self, stop: &Stop, text: &str) -> Result<String, Refusal> {
        let line = line(stop, self.made + 1, text)?;
        self.made += 1;
        self.shown.push((self.made, text.into()));
        Ok(line)
    }

    /// With no numbers, it removes them all.
    pub fn remove(&mut self, numbers: &str) -> Result<(), Refusal> {
        if numbers.is_empty() {
            self.shown.clear();
        }
        for number in numbers.split_whitespace() {
            let index = self.shown.iter().position(|(own, _)| number.parse() == Ok(*own));
            self.shown.remove(index.ok_or_else(|| format!("there is no display {number}"))?);
        }
        Ok(())
    }

    /// Those whose variables can be seen from here.
    pub fn show(&self, stop: &Stop) -> Vec<String> {
        self.shown.iter().filter_map(|(number, text)| line(stop, *number, text).ok()).collect()
    }

    pub fn list(&self) -> Vec<String> {
        self.shown.iter().map(|(number, text)| format!("{number}: {text}")).collect()
    }
}
