//! What a module's kernels need on a microcontroller of 32 bits, worked out on a host by building them as that would.

mod flash;

use alloc::string::String;
use alloc::vec::Vec;

use compiler::{Options, Tuning};
use engine::exec::{Compiled, Target};
use engine::interface::Grouping;
pub use flash::RUNTIME_FLASH;

use super::lowered::working_memory_on;
use super::{Context, Lowering, Sizing};
use crate::error::Error;

/// The widths of chunks that working memory is given for: the narrowest, a usual one and the widest.
pub const LANES: [usize; 3] = [8, 32, 128];
/// The work-group that it is given for, if the kernel has barriers and requires no size.
const GROUP: usize = 32;

/// All sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Needs {
    /// The memory limit under which the board builds the module.
    pub heap: usize,
    /// In the order of the module.
    pub kernels: Vec<KernelNeeds>,
}

#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct KernelNeeds {
    pub name: String,
    /// To build it, beside the module and the kernels before it.
    pub heap: usize,
    /// About what it adds to [`RUNTIME_FLASH`] if it is the only kernel that is lowered.
    pub flash: usize,
    /// The work-group that working memory is given for, if that matters.
    pub group: Option<[usize; 3]>,
    /// For each of [`LANES`], without `local` arguments.
    pub working_memory_lowered: [usize; 3],
    pub working_memory_built: [usize; 3],
}

/// Fails as a build of the module would.
pub fn of(spirv: &[u8]) -> Result<Needs, Error> {
    let lowered = Lowering::new(spirv).build()?;
    let build = |memory| {
        let options = Options { tuning: Tuning::Board, memory, ..Context::default().options() };
        compiler::build(spirv, &[], &options, None).map_err(Error::of_build)
    };
    let built = build(usize::MAX)?;
    let mut heap = built.heaps.iter().copied().max().unwrap_or(0);
    // A few limits, such as that on the scalars in one value, are a share of the heap.
    while heap < usize::MAX && build(heap).is_err() {
        heap = heap.saturating_add(heap / 32 + 64);
    }
    let kernels = lowered.kernels.iter().zip(&built.kernels).zip(&built.heaps).map(|((kernel, built), &heap)| {
        Ok(KernelNeeds {
            name: kernel.info.name().into(),
            heap,
            flash: flash::of(&lowered, kernel)?,
            group: group(kernel),
            working_memory_lowered: working_memory(kernel),
            working_memory_built: working_memory(built),
        })
    });
    Ok(Needs { heap, kernels: kernels.collect::<Result<_, Error>>()? })
}

fn group(Compiled { info, .. }: &Compiled) -> Option<[usize; 3]> {
    let size = info.required_size.map_or([GROUP, 1, 1], |size| size.map(|side| side as usize));
    (info.grouping >= Grouping::Barriers).then_some(size)
}

fn working_memory(kernel: &Compiled) -> [usize; 3] {
    let group = group(kernel).unwrap_or([1; 3]);
    LANES.map(|lanes| working_memory_on(&Target::BOARD, false, kernel, Sizing::lanes(lanes).with_group(group)))
}
