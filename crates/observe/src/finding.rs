//! What the checker reports.

#[cfg(feature = "json")]
mod json;
mod parts;

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt;

use compiler::probes::symbols::Place;

pub use self::parts::{Action, Memory, WorkItem};
use super::scene::{Scene, triple};
use super::text::printable;

macro_rules! classes {
    ($($(#[$doc:meta])* $class:ident $name:literal,)*) => {
        /// A kind of mistake. Each can be [allowed](super::Checker::allow).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Class {
            $($(#[$doc])* $class,)*
        }

        impl Class {
            /// Every class.
            pub const ALL: &[Self] = &[$(Self::$class),*];

            /// Its name in reports and settings, such as `data-race`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$class => $name,)*
                }
            }
        }
    };
}

classes! {
    /// An access outside its buffer, variable, inner array or image.
    OutOfBounds "out-of-bounds",
    /// An access through a null or invalid pointer.
    NullPointer "null-pointer",
    /// An access at an address that its type does not allow.
    Misaligned "misaligned",
    /// A write to memory that is read-only.
    ReadOnly "read-only",
    /// A read from memory that is write-only.
    WriteOnly "write-only",
    /// An access to memory that the host has mapped. Only the OpenCL driver maps any.
    Mapped "mapped",
    /// Two work-items touch a byte, one of them writes it, and nothing orders the two.
    DataRace "data-race",
    /// A race between writes of the same value. It is a warning.
    SameValueRace "same-value-race",
    /// A race between an atomic and a plain access, or between atomic ones whose scope is too narrow.
    AtomicRace "atomic-race",
    /// A value that was never set decides a branch or an address, is printed, or is stored to global memory.
    UnsetValue "unset-value",
    /// A barrier that only part of a work-group reached.
    BarrierDivergence "barrier-divergence",
    /// An asynchronous copy or a wait that differs between work-items, or a copy that is never awaited.
    AsyncCopy "async-copy",
    /// An integer division or remainder by zero. It is a warning.
    DivisionByZero "division-by-zero",
    /// A floating-point number is converted to an integer type that cannot hold it. It is a warning.
    ConversionRange "conversion-range",
    /// There was not enough memory to look for races in a buffer. It is a warning.
    Unchecked "unchecked",
    /// An OpenCL object that a program never released. It is a warning, which only the OpenCL driver gives.
    Leak "leak",
}

impl Class {
    /// The class of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|class| class.name() == name)
    }

    /// Whether a program that has it may well give the right results.
    pub const fn is_warning(self) -> bool {
        matches!(
            self,
            Self::SameValueRace | Self::DivisionByZero | Self::ConversionRange | Self::Unchecked | Self::Leak
        )
    }
}

/// A place in the source that a finding points at. In a module with no line information, it is in the SPIR-V listing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mark {
    /// The file's name.
    pub file: String,
    /// From 1, or 0 if the module does not say.
    pub line: u32,
    /// In bytes from 1, or 0 if the module does not say.
    pub column: u32,
    /// The text of the line, if the file was found.
    pub source: Option<String>,
    /// What happened there.
    pub label: String,
}

impl Mark {
    pub(super) fn new(scene: &Scene, place: Place, label: &str) -> Self {
        let file = scene.files().get(place.file as usize);
        let source = file.and_then(|file| file.quotation(place.line)).map(|line| printable(line).into());
        let file = file.map(|file| printable(&file.name).into()).unwrap_or_default();
        Self { file, line: place.line, column: place.column, source, label: printable(label).into() }
    }

    pub(super) fn is_at(&self, other: &Self) -> bool {
        (&self.file, self.line, self.column, &self.source) == (&other.file, other.line, other.column, &other.source)
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, arrow: &str, margin: usize) -> fmt::Result {
        let Self { file, line, column, source, label } = self;
        match (line, column) {
            (0, _) => {}
            (_, 0) => writeln!(f, "{:margin$}{arrow} {file}:{line}", "")?,
            _ => writeln!(f, "{:margin$}{arrow} {file}:{line}:{column}", "")?,
        }
        let Some(source) = source else { return writeln!(f, "{:margin$} = {label}", "") };
        let before = column.checked_sub(1).and_then(|column| source.get(..column as usize));
        let before = before.unwrap_or(&source[..source.len() - source.trim_start().len()]);
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        writeln!(f, "{0:margin$} |\n{line:margin$} | {source}\n{0:margin$} | {indent}^ {label}", "")
    }
}

/// One mistake, however many work-items made it. It displays as a compiler's report does, and all its text is
/// [printable](super::printable).
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) class: Class,
    pub(super) message: String,
    pub(super) marks: Vec<Mark>,
    pub(super) variable: Option<String>,
    pub(super) help: String,
    pub(super) kernel: String,
    /// One or two.
    pub(super) work_items: Vec<WorkItem>,
    pub(super) memory: Option<Memory>,
    pub(super) count: u64,
}

impl Finding {
    /// The kind of mistake.
    pub fn class(&self) -> Class {
        self.class
    }

    /// `warning` or `error`, as its [class](Class::is_warning) has it.
    pub fn severity(&self) -> &'static str {
        if self.class.is_warning() { "warning" } else { "error" }
    }

    /// What happened, in a line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Where it happened, and then any other place that has a part in it: the other access of a race, or where an
    /// unset value came from. After those come the other places at which the same cause shows.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The buffer or variable that it is about, if the module names it.
    pub fn variable(&self) -> Option<&str> {
        self.variable.as_deref()
    }

    /// The usual cure.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// The kernel's name.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The global id of a work-item that made the mistake.
    pub fn work_item(&self) -> [u64; 3] {
        self.work_items[0].global
    }

    /// The id of its work-group.
    pub fn group(&self) -> [u64; 3] {
        self.work_items[0].group
    }

    /// That work-item, and then any other that has a part in it: the other of a race, or one that did not do the same
    /// at a barrier or a copy.
    pub fn work_items(&self) -> &[WorkItem] {
        &self.work_items
    }

    /// The memory that it is about, which in a race is what the two work-items share.
    pub fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref()
    }

    /// How many work-items made the mistake.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The kernel, the work-item and the count, in a line.
    pub fn whereabouts(&self) -> String {
        let others = match self.count {
            0 | 1 => String::new(),
            count => format!(", one of {count} work-items"),
        };
        format!(
            "kernel `{}`, work-item {} in group {}{others}",
            self.kernel,
            triple(self.work_item()),
            triple(self.group())
        )
    }

    /// Whether the other tells of no mistake in the source that this does not.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_marked = |new: &Mark| self.marks.iter().any(|old| old.is_at(new));
        (self.class, &self.kernel, &self.message) == (other.class, &other.kernel, &other.message)
            && other.marks.iter().all(is_marked)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}[{}]: {}", self.severity(), self.class.name(), self.message)?;
        let margin = self.marks.iter().map(|mark| mark.line.to_string().len()).max().unwrap_or(1);
        for (index, mark) in self.marks.iter().enumerate() {
            mark.write(f, if index == 0 { "-->" } else { ":::" }, margin)?;
        }
        write!(f, "{0:margin$} = {1}\n{0:margin$} = help: {2}", "", self.whereabouts(), self.help)
    }
}
