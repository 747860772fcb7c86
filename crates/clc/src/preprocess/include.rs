//! `#include`: where headers are looked for, and in what order.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::{format, vec::Vec};

use hashbrown::{HashMap, HashSet};

use super::{Preprocessor, Result};
use crate::limits;
use crate::source::{Files, Source};
use crate::text::{File, Token};

const C_HEADERS: [&str; 10] = [
    "assert.h",
    "float.h",
    "limits.h",
    "math.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
];

/// Where a file lies, which decides what is beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Nowhere,
    Source,
    Embedded,
    /// With the index of the first of the `-I` folders that its `#include_next` looks in.
    Files(usize),
}

pub struct Includes<'a> {
    pub source: &'a Source<'a>,
    files: &'a mut dyn Files,
    embedded: HashMap<String, (&'a str, &'a [u8])>,
    /// Every look so far, by whether it was among the embedded headers, and its path.
    looks: HashMap<(bool, String), Option<Rc<File>>>,
    /// The files with `#pragma once`. Several paths can lead to one, so they are known by last name and text.
    once: HashSet<(String, Vec<u8>)>,
    count: usize,
    pub paths: Vec<String>,
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}

/// The folder with its separator, and the last name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

fn join(folder: &str, name: &str) -> String {
    match folder {
        _ if is_absolute(name) => name.into(),
        "" | "." | "./" => name.into(),
        _ if folder.ends_with(['/', '\\']) => format!("{folder}{name}"),
        _ => format!("{folder}/{name}"),
    }
}

/// Without `.`, and without `..` after a folder. Embedded headers have no links that would make that wrong.
fn simplify(path: &str) -> String {
    let mut parts = Vec::new();
    for (index, part) in path.split(['/', '\\']).enumerate() {
        match part {
            "." => {}
            "" if index > 0 => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn identity(file: &File) -> (String, Vec<u8>) {
    (split(&file.name).1.into(), file.text.clone())
}

impl<'a> Includes<'a> {
    pub fn new(source: &'a Source<'a>, files: &'a mut dyn Files) -> Self {
        let embedded = source.headers.iter().rev().map(|&header| (simplify(header.0), header)).collect();
        Includes { source, files, embedded, looks: HashMap::new(), once: HashSet::new(), count: 0, paths: Vec::new() }
    }

    pub fn read_once(&mut self, file: Option<&Rc<File>>) {
        self.once.extend(file.map(|file| identity(file)));
    }

    fn look(&mut self, place: Place, path: String) -> core::result::Result<Option<Rc<File>>, String> {
        let key = if place == Place::Embedded { (true, simplify(&path)) } else { (false, path) };
        if let Some(known) = self.looks.get(&key) {
            return Ok(known.clone());
        }
        let load = |name: &str, text: &[u8]| match text.len() {
            ..=limits::SOURCE_BYTES => Ok(Rc::new(File::new(name, text))),
            _ => Err(format!("it is longer than the limit of {} bytes", limits::SOURCE_BYTES)),
        };
        let file = match &key {
            (true, path) => self.embedded.get(path).map(|&(name, text)| load(name, text)),
            (false, path) => {
                self.files.read(path)?.inspect(|_| self.paths.push(path.clone())).map(|it| load(path, &it))
            }
        };
        let file = file.transpose()?;
        self.looks.insert(key, file.clone());
        Ok(file)
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, directive: Token) -> Result<()> {
        let written = self.open.last_mut().and_then(|open| open.lexer.header_name(&mut self.text.symbols));
        let line = self.line();
        let line = written.map_or_else(|| self.expand_line(&line), |name| Ok([name].into()))?;
        let at = *line.first().unwrap_or(&directive);
        let (name, is_quoted) = self.header(at, &line)?;
        let Some((file, place)) = self.find(directive, at, &name, is_quoted)? else {
            let help = match C_HEADERS.contains(&name.as_str()) {
                _ if name.starts_with("cuda") => "this is CUDA's, and OpenCL C needs no header in its place",
                _ if name.starts_with("CL/") => {
                    "this is for the host's program, and a kernel needs none: remove this line"
                }
                true => "OpenCL C has no standard headers, and its built-in functions need none: remove this line",
                false => self.includes.files.advice(),
            };
            let help = String::from(help);
            return Err(self.error(at, format!("cannot find the header `{name}`")).help(help).into());
        };
        if !self.includes.once.is_empty() && self.includes.once.contains(&identity(&file)) {
            return self.charge(at, file.text.len() / 256);
        } else if self.open.len() > limits::INCLUDE_DEPTH {
            let message = format!("`#include` is nested too deeply: the limit is {}", limits::INCLUDE_DEPTH);
            return Err(self
                .error(at, message)
                .help("if headers include one another, start each with `#pragma once`")
                .into());
        }
        self.enter(file, place, Some(at))
    }

    pub(super) fn has_include(&mut self, at: Token, operand: &[Token]) -> Result<bool> {
        let (name, is_quoted) = self.header(at, operand)?;
        Ok(self.find(at, at, &name, is_quoted)?.is_some())
    }

    /// A header's name, and whether it is in quotes.
    fn header(&mut self, at: Token, tokens: &[Token]) -> Result<(String, bool)> {
        match &self.spell(tokens, false)?[..] {
            [open @ b'"', name @ .., b'"'] | [open @ b'<', name @ .., b'>']
                if (1..limits::NAME_BYTES).contains(&name.len()) =>
            {
                Ok((String::from_utf8_lossy(name).into(), *open == b'"'))
            }
            _ => Err(self.error(at, "expected the name of a header, as `\"name.h\"` or `<name.h>`").into()),
        }
    }

    /// `keyword` is the directive or the test, whose name says whether it wants the next header of this name.
    fn find(&mut self, keyword: Token, at: Token, name: &str, is_quoted: bool) -> Result<Option<(Rc<File>, Place)>> {
        self.includes.count += 1;
        if self.includes.count > limits::INCLUDES {
            return Err(self.exceeded(at, "headers are included too many times", limits::INCLUDES));
        }
        let (source, current) =
            (self.includes.source, self.open.last().map(|it| (it.place, it.lexer.file.name.clone())));
        let (mut folders, mut skipped) = (Vec::new(), 0);
        if !self.spelling(keyword).ends_with("_next") {
            if let Some((place @ (Place::Embedded | Place::Files(_)), path)) = &current {
                folders.extend(is_quoted.then(|| (*place, split(path).0)));
            }
            folders.push((Place::Embedded, ""));
            folders.extend((is_quoted && source.is_file).then(|| (Place::Files(0), split(source.name).0)));
        } else if let Some((Place::Files(next), _)) = current {
            skipped = next;
        }
        let listed = self.dialect.options.folders.iter().map(String::as_str).chain([""]);
        folders.extend((1..).map(Place::Files).zip(listed).skip(skipped));
        for (place, folder) in folders {
            match self.includes.look(place, join(folder, name)) {
                Ok(None) => {}
                Ok(Some(file)) => return Ok(Some((file, place))),
                Err(reason) => {
                    return Err(self.error(at, format!("cannot read `{}`: {reason}", join(folder, name))).into());
                }
            }
        }
        Ok(None)
    }
}
