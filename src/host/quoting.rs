//! A module's source as the tools find it, for callers that quote it themselves. None of this is a stable interface.

use alloc::vec::Vec;

use compiler::probes::symbols::Symbols;

use super::{Context, Program};
use crate::Fault;
use crate::check::Sources;
use crate::check::debug::File;

impl Program {
    /// The files that its observer's places count, for an editor.
    #[doc(hidden)]
    pub fn source_files(&self, sources: Sources) -> Vec<File> {
        self.probed.first().map(|probed| observe::load_sources(&probed.symbols, sources)).unwrap_or_default()
    }
}

/// Leads from the faults of a module's kernels to their source.
pub struct SourceMap {
    symbols: Symbols,
    files: Vec<File>,
}

impl SourceMap {
    /// Reads again a module that has been built with these specialisation constants.
    pub fn read(context: &Context, spirv: &[u8], constants: &[(u32, u64)], sources: Sources) -> Option<Self> {
        let symbols = compiler::symbols(spirv, constants, &context.options())?;
        Some(Self { files: observe::load_sources(&symbols, sources), symbols })
    }

    /// The file that a fault's location is in. Its name will not do, since `#line` can give one name to several.
    pub fn file_of(&self, fault: &Fault) -> Option<&File> {
        let place = self.symbols.place(u32::try_from(fault.instruction_offset()? / 4).ok()?);
        (place.line == fault.location()?.line()).then(|| self.files.get(place.file as usize))?
    }
}

impl core::fmt::Debug for SourceMap {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("SourceMap").finish_non_exhaustive()
    }
}
