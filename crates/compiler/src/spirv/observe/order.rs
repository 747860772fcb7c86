//! What the scope and the semantics of an atomic operation, a fence or a barrier order. Where they are not known until
//! the launch, or a producer is known to lose them, they are taken to order the most that they could.

use spirv::{MemorySemantics as Semantics, Op, Scope};

use crate::probes::{Fences, Order};
use crate::spirv::module::Module;
use crate::spirv::words::Inst;

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);
const ACQUIRING: Semantics = BOTH_WAYS.union(Semantics::ACQUIRE);
const RELEASING: Semantics = BOTH_WAYS.union(Semantics::RELEASE);
const GLOBAL: Semantics =
    Semantics::CROSS_WORKGROUP_MEMORY.union(Semantics::UNIFORM_MEMORY).union(Semantics::IMAGE_MEMORY);

/// The registered numbers of two producers. The first gives the scope of a work-group to OpenCL 1.x's atomic functions,
/// and the second to any that names no scope.
const LLVM_SPIRV: u32 = 6;
const LLVM_BACK_END: u32 = 43;

impl Module {
    /// The scope that is the operand at `index`, as whether it is narrow, and the semantics after it.
    fn scope_and_semantics(&self, inst: &Inst, index: usize) -> (bool, Semantics) {
        let scope = self.constant_operand(inst, index).and_then(|scope| Scope::from_u32(scope as u32));
        let semantics = self.constant_operand(inst, index + 1).map(|bits| Semantics::from_bits_retain(bits as u32));
        let is_narrow = matches!(scope, Some(Scope::Workgroup | Scope::Subgroup | Scope::Invocation));
        (is_narrow, semantics.unwrap_or(Semantics::all()))
    }

    pub(super) fn fence_order(&self, inst: &Inst, index: usize) -> Order {
        let (is_narrow, semantics) = self.scope_and_semantics(inst, index);
        // Older producers give `mem_fence` and `barrier` no order.
        let is_unordered = !semantics.intersects(ACQUIRING | RELEASING);
        Order {
            acquires: is_unordered || semantics.intersects(ACQUIRING),
            releases: is_unordered || semantics.intersects(RELEASING),
            fences: Fences {
                local: semantics.intersects(Semantics::WORKGROUP_MEMORY),
                global: semantics.intersects(GLOBAL),
            },
            is_narrow,
            ..Order::default()
        }
    }

    pub(super) fn atomic_order(&self, inst: &Inst, index: usize) -> Order {
        let (is_narrow, semantics) = self.scope_and_semantics(inst, index);
        let is_relaxed = !semantics.intersects(ACQUIRING | RELEASING);
        let may_be_wider = match self.words[2] >> 16 {
            LLVM_SPIRV => is_relaxed,
            producer => producer == LLVM_BACK_END,
        };
        // A language that has no memory orders has no way to acquire but to read.
        let is_old = is_relaxed && if may_be_wider { is_narrow } else { semantics.is_empty() };
        Order {
            acquires: is_old || semantics.intersects(ACQUIRING),
            releases: semantics.intersects(RELEASING),
            fences: Fences::ALL,
            is_narrow: is_narrow && !may_be_wider,
            widens_fences: is_old && !self.is_shader(),
            is_store: matches!(inst.op(), Some(Op::AtomicStore | Op::AtomicFlagClear)),
        }
    }
}
