//! A fault in a running kernel, as the caller sees it.

use core::fmt;

use super::{Origin, RegionInfo, Space};
use crate::storage::Text;

/// What went wrong in a running kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside the buffer or variable that the pointer came from.
    OutOfBounds,
    /// A write to constant memory or to a read-only buffer.
    ReadOnly,
    /// An access through a null pointer, or through one made from an integer that is no object's address.
    NullPointer,
    /// An atomic operation at an offset that is not a multiple of its size.
    Misaligned,
    /// A barrier that only part of a work-group reached.
    BarrierDivergence,
    /// A work-item reached code that the compiler marked as unreachable.
    Unreachable,
    /// The launch used up its budget of steps.
    BudgetSpent,
    /// The caller stopped the launch.
    Interrupted,
}

/// Where an instruction that can fault came from.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// The index of the bytecode instruction.
    pub pc: u32,
    /// The position of the module's instruction, in words.
    pub word: u32,
    /// An index into the program's file names.
    pub file: u32,
    /// From 1, or 0 if unknown.
    pub line: u32,
    /// From 1, or 0 if unknown.
    pub column: u32,
}

/// A position in a kernel's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    file: &'a str,
    line: u32,
    column: u32,
}

impl<'a> Location<'a> {
    /// The file, as the compiler named it.
    pub fn file(&self) -> &'a str {
        self.file
    }

    /// From 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// From 1, or 0 if the module does not say.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(f, ":{}", self.column) }
    }
}

/// The access that a fault is about.
#[derive(Clone, Debug)]
pub struct MemoryAccess {
    name: Text,
    argument: Option<u32>,
    space: Space,
    offset: i64,
    region_size: usize,
    element: u32,
    size: u8,
    write: bool,
}

impl MemoryAccess {
    #[doc(hidden)]
    pub fn new(region: &RegionInfo, region_size: usize, offset: i64, size: u8, write: bool) -> Self {
        let argument = if let Origin::Argument(index) = region.origin { Some(index) } else { None };
        let RegionInfo { space, element, .. } = *region;
        Self { name: region.name.clone(), argument, space, offset, region_size, element, size, write }
    }

    /// The name of the argument or variable that the pointer came from, if the module records it.
    pub fn name(&self) -> Option<&str> {
        self.name.known()
    }

    /// The position of the argument that the pointer came from, if it came from one.
    pub fn argument(&self) -> Option<usize> {
        self.argument.map(|index| index as usize)
    }

    /// In bytes from the start of the buffer or variable.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// The number of bytes accessed.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The number of bytes in the buffer or variable.
    pub fn region_size(&self) -> usize {
        self.region_size
    }

    /// Whether it is a store or an atomic operation.
    pub fn is_write(&self) -> bool {
        self.write
    }

    fn target(&self) -> impl fmt::Display {
        Lazy(|f: &mut fmt::Formatter<'_>| match (self.name(), self.argument, self.space) {
            (Some(name), ..) => write!(f, "`{name}`"),
            (None, Some(index), _) => write!(f, "argument {index}"),
            (None, None, Space::Global) => f.write_str("a global variable"),
            (None, None, Space::Constant) => f.write_str("a constant variable"),
            (None, None, Space::Local) => f.write_str("a local variable"),
            (None, None, Space::Private) => f.write_str("a private variable"),
        })
    }
}

struct Lazy<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> fmt::Display for Lazy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// What stopped a kernel, and where.
#[derive(Clone, Debug)]
pub struct Fault {
    #[doc(hidden)]
    pub kind: FaultKind,
    #[doc(hidden)]
    pub kernel: Text,
    #[doc(hidden)]
    pub work_item: [u64; 3],
    #[doc(hidden)]
    pub group: [u64; 3],
    #[doc(hidden)]
    pub site: Option<Site>,
    #[doc(hidden)]
    pub file: Text,
    #[doc(hidden)]
    pub access: Option<MemoryAccess>,
}

impl Fault {
    /// One that is good only for its words.
    #[cfg(feature = "check")]
    #[doc(hidden)]
    pub fn of_access(kind: FaultKind, access: MemoryAccess) -> Self {
        let (kernel, file) = (Text::NONE, Text::NONE);
        Self { kind, kernel, work_item: [0; 3], group: [0; 3], site: None, file, access: Some(access) }
    }

    /// What happened.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The kernel's name.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The global id of the work-item.
    pub fn work_item(&self) -> [u64; 3] {
        self.work_item
    }

    /// The id of its work-group.
    pub fn group(&self) -> [u64; 3] {
        self.group
    }

    /// Where in the source, if the module has line information.
    pub fn location(&self) -> Option<Location<'_>> {
        let site = self.site.filter(|site| site.line != 0)?;
        Some(Location { file: &self.file, line: site.line, column: site.column })
    }

    /// Where the SPIR-V instruction is, in bytes from the start of the module, as `spirv-dis --offsets` shows it.
    pub fn instruction_offset(&self) -> Option<u64> {
        self.site.filter(|site| site.word != 0).map(|site| u64::from(site.word) * 4)
    }

    /// The access, for a fault that is about one.
    pub fn access(&self) -> Option<&MemoryAccess> {
        self.access.as_ref()
    }

    /// What happened, in a line: ``read past the end of `input` ``.
    pub fn headline(&self) -> impl fmt::Display {
        Lazy(|f: &mut fmt::Formatter<'_>| {
            let Some(access) = &self.access else {
                return f.write_str(match self.kind {
                    FaultKind::BarrierDivergence => "only part of a work-group reached this barrier",
                    FaultKind::BudgetSpent => "the launch spent its budget of steps",
                    FaultKind::Interrupted => "the launch was stopped",
                    _ => "reached code that is marked unreachable",
                });
            };
            let (verb, target) = (if access.write { "write" } else { "read" }, access.target());
            match self.kind {
                FaultKind::NullPointer if access.argument.is_some() => {
                    write!(f, "{verb} through {target}, which is null")
                }
                FaultKind::NullPointer => write!(f, "{verb} through a null or invalid pointer"),
                FaultKind::ReadOnly => write!(f, "write to {target}, which is read-only"),
                FaultKind::Misaligned => write!(f, "misaligned atomic access to {target}"),
                _ if access.offset < 0 => write!(f, "{verb} before the start of {target}"),
                _ => write!(f, "{verb} past the end of {target}"),
            }
        })
    }

    /// What to show beside the source: `element 1024 of 1024`, and the offset in bytes.
    pub fn detail(&self) -> impl fmt::Display {
        Lazy(|f: &mut fmt::Formatter<'_>| match (&self.access, self.kind) {
            (Some(access), FaultKind::NullPointer) => {
                write!(f, "{} bytes at address {:#x}", access.size(), access.offset as u64)
            }
            (Some(access), _) => {
                let MemoryAccess { offset, region_size, element, .. } = *access;
                let size = access.size();
                if let (Some(index), Some(count)) =
                    (offset.checked_div_euclid(element.into()), region_size.checked_div(element as usize))
                {
                    write!(f, "element {} of {count}, ", Signed(index))?;
                }
                let offset = Signed(offset);
                write!(f, "{size} byte{} at offset {offset} of {region_size}", if size == 1 { "" } else { "s" })
            }
            (None, FaultKind::BarrierDivergence) => {
                f.write_str("every work-item of a group must reach the same barriers")
            }
            (None, FaultKind::BudgetSpent | FaultKind::Interrupted) => f.write_str("it was still running here"),
            (None, _) => f.write_str("the compiler assumed that this cannot happen"),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.headline(), self.detail())?;
        match (self.location(), self.instruction_offset()) {
            (Some(location), _) => writeln!(f, "  --> {location}")?,
            (None, Some(offset)) => writeln!(f, "  --> the instruction at byte {offset:#x} of the module")?,
            (None, None) => {}
        }
        let ([x, y, z], [gx, gy, gz]) = (self.work_item, self.group);
        write!(f, "   = kernel `{}`, work-item ({x}, {y}, {z}) in group ({gx}, {gy}, {gz})", self.kernel)
    }
}

impl core::error::Error for Fault {}

#[cfg(feature = "defmt")]
impl defmt::Format for Fault {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::Display2Format(self).format(f);
    }
}

/// Shows a number through the code for unsigned ones, which firmware has anyway.
struct Signed(i64);

impl fmt::Display for Signed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0 < 0 { "-" } else { "" })?;
        fmt::Display::fmt(&self.0.unsigned_abs(), f)
    }
}
