//! Runs the stages in turn.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::diagnostic::{Diagnostic, Reporter};
use crate::dialect::Dialect;
use crate::emit::emit;
use crate::options::Options;
use crate::parse::{Parser, knows};
use crate::preprocess::Preprocessor;
use crate::source::{Files, Source};
use crate::target::Target;
use crate::text::Text;

/// What came of compiling one source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compilation {
    /// The module, with little-endian words. It is `None` just when a diagnostic is an error.
    pub spirv: Option<Vec<u8>>,
    /// The errors and warnings, in the order that they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The paths at which [`Files`] had a header, for a build script to watch. A failed compilation has them too.
    pub included: Vec<String>,
}

impl Compilation {
    /// The diagnostics as text, with an empty line between one and the next.
    pub fn log(&self) -> String {
        self.diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
    }
}

/// Compiles one translation unit.
#[must_use]
pub fn compile(source: &Source, options: &Options, target: &Target, files: &mut dyn Files) -> Compilation {
    let (dialect, mut text, mut reporter) = (Dialect::new(target, options), Text::default(), Reporter::new(options));
    let (input, included) = Preprocessor::new(dialect, source, files, knows, &mut text, &mut reporter).run();
    let mut spirv = None;
    // What a failed directive or macro left out would cause errors that are no mistakes of their own.
    if reporter.errors() == 0 {
        let (tree, reached) = Parser::new(dialect, &input, &mut text, &mut reporter).run();
        drop(input);
        spirv = (reporter.errors() == 0).then(|| emit(&tree, &reached, &text, dialect));
    }
    Compilation { spirv, diagnostics: reporter.finish(), included }
}
