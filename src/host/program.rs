//! A module's kernels, ready to run.

use core::fmt;
use core::ops::Deref;
use core::sync::atomic::AtomicU8;

use engine::bytecode::Layout;
use engine::exec::{Code, Compiled};
use engine::interface::KernelInfo;
use engine::storage::{Table, Text};

use super::Kernel;
use crate::Error;

/// A built module. It can be shared between threads.
pub struct Program {
    pub(super) kernels: Table<Compiled>,
    /// The program-scope variables. Launches share the global ones, and change them through raw pointers.
    pub(super) constant_data: Table<u8>,
    pub(super) global_data: Table<AtomicU8>,
    /// The flat address after the program-scope variables.
    pub(super) end_address: u64,
    pub(super) address_mask: u64,
    pub(super) placer: Option<super::address::Placer>,
    pub(super) files: Table<Text>,
    pub(super) log: Text,
    /// What it takes to compile for other layouts. A program in static data has none.
    #[cfg(feature = "alloc")]
    pub(super) variants: Option<alloc::boxed::Box<super::build::Variants>>,
    /// One for each kernel, in a program for an observer.
    #[cfg(feature = "check")]
    pub(super) probed: alloc::vec::Vec<alloc::sync::Arc<compiler::probes::Probed>>,
}

impl Program {
    /// The build's warnings.
    pub fn log(&self) -> &str {
        self.log.trim_ascii_end()
    }

    /// The kernels, in the module's order.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = &KernelInfo> {
        self.kernels.iter().map(|kernel| &kernel.info)
    }

    /// The kernel of this name, with no arguments set. [`Kernel::new`] gives one that keeps its program alive.
    pub fn kernel(&self, name: &str) -> Result<Kernel<'_>, Error> {
        Kernel::new(self, name)
    }

    /// The size of the module's pointers and `size_t`: 32 or 64.
    pub fn address_bits(&self) -> u32 {
        self.address_mask.count_ones()
    }

    /// The bytes of program-scope variables in global memory. They keep their values from launch to launch.
    pub fn global_memory_size(&self) -> u64 {
        self.global_data.len() as u64
    }

    #[cfg(feature = "alloc")]
    pub(super) fn find(&self, name: &str) -> Result<&Compiled, Error> {
        Ok(&self.kernels[self.position(name)?])
    }

    pub(super) fn position(&self, name: &str) -> Result<usize, Error> {
        self.kernels().position(|info| info.name() == name).ok_or_else(|| {
            #[cfg(feature = "alloc")]
            let known = self
                .kernels()
                .map(|info| alloc::format!("`{}`", info.name))
                .collect::<alloc::vec::Vec<_>>()
                .join(", ")
                .into();
            #[cfg(not(feature = "alloc"))]
            let known = Text::NONE;
            Error::UnknownKernel { name: Text::copied(name), known }
        })
    }

    /// One of this program's kernels compiled for `layout`, if that can be had.
    pub(super) fn code_for<'a>(
        &'a self,
        kernel: &'a Compiled,
        layout: Layout,
        fixed_constants: bool,
    ) -> Option<&'a Code> {
        if layout == Layout::ROW && !fixed_constants {
            return Some(&kernel.code);
        }
        #[cfg(feature = "alloc")]
        return match self.variants.as_ref()? {
            variants if variants.is_fuzzed => Some(&kernel.code),
            variants => variants.code_for(self.index_of(kernel), layout, fixed_constants),
        };
        #[cfg(not(feature = "alloc"))]
        None
    }

    #[cfg(feature = "alloc")]
    pub(super) fn index_of(&self, kernel: &Compiled) -> usize {
        (core::ptr::from_ref(kernel).addr() - self.kernels.as_ptr().addr()) / size_of::<Compiled>()
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Program")?;
        f.debug_list().entries(self.kernels().map(KernelInfo::name)).finish()
    }
}

/// How a [`Kernel`] holds its program. It is made from a `&Program`, or where there is an `Arc`, from an `Arc<Program>`,
/// an `&Arc<Program>` or a `Program`.
#[derive(Clone)]
pub struct ProgramRef<'a>(Held<'a>);

/// A `Result<Kernel>` keeps its tag in this one's. With a byte for that, a microcontroller would copy it in odd pieces.
#[derive(Clone)]
#[repr(usize)]
enum Held<'a> {
    Borrowed(&'a Program),
    /// Its type is hidden so that firmware which never makes one has no code to drop one.
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
    Counted(alloc::sync::Arc<dyn core::borrow::Borrow<Program> + Send + Sync>),
}

impl Deref for ProgramRef<'_> {
    type Target = Program;

    fn deref(&self) -> &Program {
        match &self.0 {
            Held::Borrowed(program) => program,
            #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
            Held::Counted(program) => (**program).borrow(),
        }
    }
}

impl fmt::Debug for ProgramRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<'a> From<&'a Program> for ProgramRef<'a> {
    fn from(program: &'a Program) -> Self {
        Self(Held::Borrowed(program))
    }
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl From<alloc::sync::Arc<Program>> for ProgramRef<'_> {
    fn from(program: alloc::sync::Arc<Program>) -> Self {
        Self(Held::Counted(program))
    }
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl From<&alloc::sync::Arc<Program>> for ProgramRef<'_> {
    fn from(program: &alloc::sync::Arc<Program>) -> Self {
        alloc::sync::Arc::clone(program).into()
    }
}

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
impl From<Program> for ProgramRef<'_> {
    fn from(program: Program) -> Self {
        alloc::sync::Arc::new(program).into()
    }
}
