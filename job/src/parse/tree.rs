//! A TOML document as a tree in which every value knows its place, with accessors whose errors point there.
//!
//! Numbers stay text until their type is known, so that each is rounded once and none is limited to `i64`.

use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::data::{Number, NumberType};
use crate::error::{Error, Place, Result};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) place: Place,
    pub(crate) value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Number(String),
    Bool(bool),
    Date,
    List(Vec<Node>),
    /// In the order of the file.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) place: Place,
    pub(crate) node: Node,
}

impl Node {
    pub(crate) fn parse(text: &str, path: &Path) -> Result<Self> {
        let file = Place::start_of(path, text.to_owned());
        match DeTable::parse(text) {
            Ok(root) => Ok(Self { value: table(root.get_ref(), &file), place: file }),
            Err(error) => {
                let place = file.with_span(error.span().unwrap_or(0..0));
                let line = text.lines().nth(place.line() - 1).unwrap_or("");
                let error = Error::new(format!("invalid TOML: {}", error.message())).at(&place);
                Err(match () {
                    () if line.contains(['“', '”', '‘', '’']) => {
                        error.with_help("use straight quotes, not curly ones")
                    }
                    () if line.contains('\u{a0}') => error.with_help("replace the no-break space with a plain one"),
                    () if line.contains('\\') => error.with_help("write a path with `/`, or put it in single quotes"),
                    () => error,
                })
            }
        }
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.place)
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match &self.value {
            Value::Text(text) => &format!("the text {text:?}"),
            Value::Number(text) => text,
            Value::Bool(value) => &value.to_string(),
            Value::Date => "a date",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.error(format!("expected {what}, found {found}"))
    }

    pub(crate) fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub(crate) fn flag(&self) -> Result<bool> {
        match self.value {
            Value::Bool(value) => Ok(value),
            _ => Err(self.expected("`true` or `false`")),
        }
    }

    /// A path, taken from the job's folder.
    pub(crate) fn path(&self) -> Result<PathBuf> {
        // A job written on Windows should run everywhere.
        Ok(self.place.path().parent().unwrap_or(Path::new("")).join(self.text()?.replace('\\', "/")))
    }

    /// The value that goes with this text among `choices`.
    pub(crate) fn choice<T: Copy>(&self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let name = self.text()?;
        let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
        found.ok_or_else(|| Error::unknown(what, name, choices.iter().map(|choice| choice.0)).at(&self.place))
    }

    pub(crate) fn number_text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Ok(text.trim()),
            Value::Bool(value) => Ok(if *value { "1" } else { "0" }),
            _ => Err(self.expected("a number")),
        }
    }

    pub(crate) fn number(&self, ty: NumberType) -> Result<Number> {
        ty.parse(self.number_text()?).map_err(|error| error.at(&self.place))
    }

    /// A whole number that is not negative.
    pub(crate) fn count<T: TryFrom<u64>>(&self) -> Result<T> {
        let count = self.number(NumberType::ULONG).ok().filter(|_| !matches!(self.value, Value::Bool(_)));
        let count = count.ok_or_else(|| self.expected("a whole number from 0 to 2^64 - 1"))?;
        count.bits().try_into().map_err(|_| self.error(format!("{count} is too large here")))
    }

    pub(crate) fn counts<T: TryFrom<u64>>(&self) -> Result<Vec<T>> {
        self.items().iter().map(Self::count).collect()
    }

    /// The items of a list. Anything else is a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The items of nested lists, in order. The parser limits the depth.
    pub(crate) fn leaves(&self) -> Vec<&Self> {
        match &self.value {
            Value::List(items) => items.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    pub(crate) fn entries(&self) -> Result<&[Entry]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// Checks that this is a table with no key but `keys`.
    pub(crate) fn only(&self, keys: &[&str]) -> Result<&Self> {
        match self.entries()?.iter().find(|entry| !keys.contains(&entry.key.as_str())) {
            Some(entry) => Err(Error::unknown("key", &entry.key, keys.iter().copied()).at(&entry.place)),
            None => Ok(self),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub(crate) fn require(&self, key: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// Reads the value of `key`, if it is there.
    pub(crate) fn optional<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The value of a key that is false unless set.
    pub(crate) fn is_set(&self, key: &str) -> Result<bool> {
        Ok(self.optional(key, Self::flag)? == Some(true))
    }

    /// The entry for whichever of `keys` is there. They exclude one another.
    pub(crate) fn one_of(&self, keys: &[&str]) -> Result<Option<&Entry>> {
        let mut found = self.entries()?.iter().filter(|entry| keys.contains(&entry.key.as_str()));
        match (found.next(), found.next()) {
            (Some(a), Some(b)) => Err(Error::new(format!("`{}` cannot be used with `{}`", b.key, a.key)).at(&b.place)),
            (first, _) => Ok(first),
        }
    }
}

fn table(table: &DeTable<'_>, file: &Place) -> Value {
    let entry = |(key, value): (&Spanned<toml::de::DeString<'_>>, _)| Entry {
        key: key.get_ref().to_string(),
        place: file.with_span(key.span()),
        node: node(value, file),
    };
    let mut entries: Vec<Entry> = table.iter().map(entry).collect();
    entries.sort_by_key(|entry| entry.place.span().start);
    Value::Table(entries)
}

fn node(value: &Spanned<DeValue<'_>>, file: &Place) -> Node {
    let place = file.with_span(value.span());
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => Value::Number(number.to_string()),
        DeValue::Float(number) => Value::Number(number.to_string()),
        DeValue::Boolean(value) => Value::Bool(*value),
        DeValue::Datetime(_) => Value::Date,
        DeValue::Array(items) => Value::List(items.iter().map(|item| node(item, file)).collect()),
        DeValue::Table(entries) => table(entries, file),
    };
    Node { place, value }
}
