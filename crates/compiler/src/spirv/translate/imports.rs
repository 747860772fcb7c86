//! The OpenCL C built-ins that some compilers leave as imported functions with mangled names.

use core::ops::RangeInclusive;

use engine::bytecode::Reach;
use engine::ops::{Op, Width};
use spirv::{BuiltIn, FPRoundingMode, Scope, StorageClass};

use super::Translator;
use super::atomic::Given;
use super::convert::Conversion;
use super::group::{COLLECTIVES, no_collectives};
use crate::ir::Kind;
use crate::spirv::log::Result;
use crate::spirv::module::{demangle, undefined};
use crate::spirv::operands;
use crate::spirv::types::Number;
use crate::spirv::words::Inst;

/// The operand of a call that is its first argument.
const FIRST: usize = 3;

enum Import {
    /// With the operation for integers, and its operands.
    Atomic(Op, [Given; 2]),
    /// C11's form, which takes the expected value by pointer.
    CompareExchange,
    Fence,
    Barrier,
    SubGroupBarrier,
    Convert(Conversion),
    Query(BuiltIn),
    Cast(StorageClass),
    FenceFlags,
    #[cfg(feature = "images")]
    Image(super::image::ImageFunction),
    /// With whether each factor is signed, and whether there is an addend.
    Dot([bool; 2], bool),
    /// Across a work-group. With `true`, of integers that stand for truth values.
    Bitwise(Op, Reach, bool),
}

impl Import {
    /// How many arguments the function called `name` takes.
    fn arguments(&self, name: &str) -> RangeInclusive<usize> {
        let exactly = |count| count..=count;
        // An explicit atomic function has its memory orders too, and may have a scope.
        let atomic = |count, orders| {
            if name.ends_with("_explicit") { count + orders..=count + orders + 1 } else { exactly(count) }
        };
        match *self {
            Self::Atomic(Op::CompareExchange, _) => exactly(3),
            Self::Atomic(_, [Given::Operand(_), _]) => atomic(2, 1),
            Self::Atomic(..) => atomic(1, 1),
            Self::CompareExchange => atomic(3, 2),
            Self::Fence if name.starts_with("atomic") => exactly(3),
            Self::Barrier | Self::SubGroupBarrier if name != "barrier" => 1..=2,
            Self::Query(BuiltIn::WorkDim | BuiltIn::GlobalLinearId | BuiltIn::LocalInvocationIndex) => exactly(0),
            // These tell their forms apart by their arguments.
            #[cfg(feature = "images")]
            Self::Image(_) => 0..=usize::MAX,
            Self::Dot(_, accumulates) => exactly(2 + usize::from(accumulates)),
            Self::Fence | Self::Barrier | Self::SubGroupBarrier | Self::Convert(_) | Self::Query(_) => exactly(1),
            Self::Cast(_) | Self::FenceFlags | Self::Bitwise(..) => exactly(1),
        }
    }
}

/// Whether the last of the encoded parameters that is not a memory order or scope is made of signed integers.
fn ends_signed(parameters: &str) -> bool {
    let mut numbers = parameters.as_bytes();
    for ending in [&b"12memory_scope"[..], b"12memory_order"] {
        numbers = numbers.strip_suffix(ending).unwrap_or(numbers);
    }
    matches!(numbers.last(), Some(b'a' | b'c' | b's' | b'i' | b'l'))
}

/// One of OpenCL 1.x's or C11's atomic functions, by its name without the prefix.
fn atomic_function(name: &str, is_signed: bool) -> Option<Import> {
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    let (given, [zero, one]) = (Given::Operand(FIRST + 1), [0, 1].map(Given::Constant));
    let (operation, value) = match name.strip_prefix("fetch_").unwrap_or(name) {
        "inc" => (Op::Add, one),
        "dec" => (Op::Sub, one),
        "add" => (Op::Add, given),
        "sub" => (Op::Sub, given),
        "min" => (if is_signed { Op::MinS } else { Op::MinU }, given),
        "max" => (if is_signed { Op::MaxS } else { Op::MaxU }, given),
        "and" => (Op::And, given),
        "or" => (Op::Or, given),
        "xor" => (Op::Xor, given),
        "load" => (Op::Copy, zero),
        "xchg" | "exchange" | "store" | "init" => (Op::Exchange, given),
        "flag_test_and_set" => (Op::Exchange, one),
        "flag_clear" => (Op::Exchange, zero),
        "cmpxchg" => return Some(Import::Atomic(Op::CompareExchange, [Given::Operand(FIRST + 2), given])),
        "compare_exchange_strong" | "compare_exchange_weak" => return Some(Import::CompareExchange),
        _ => return None,
    };
    Some(Import::Atomic(operation, [value; 2]))
}

/// From what follows `convert_`, such as `uchar4_sat_rte`.
fn conversion(name: &str, from_signed: bool) -> Option<Import> {
    let modes = ["_rte", "_rtz", "_rtp", "_rtn"].into_iter().zip(0..);
    let rounded = modes.filter_map(|(ending, mode)| Some((name.strip_suffix(ending)?, FPRoundingMode::from_u32(mode))));
    let (name, mode) = rounded.last().unwrap_or((name, None));
    let (ty, saturate) = name.strip_suffix("_sat").map_or((name, false), |ty| (ty, true));
    let (ty, to_signed) = ty.strip_prefix('u').map_or((ty, true), |ty| (ty, false));
    let is_count = |count: &str| count.bytes().all(|byte| byte.is_ascii_digit());
    let mut scalars = ["char", "short", "int", "long", "half", "float", "double"].into_iter();
    let is_number = scalars.any(|scalar| ty.strip_prefix(scalar).is_some_and(is_count));
    is_number.then_some(Import::Convert(Conversion { from_signed, to_signed, saturate, mode }))
}

/// From what follows `dot_`, such as `acc_sat_4x8packed_su_int`.
fn packed_dot(name: &str) -> Option<Import> {
    let (name, accumulates) = name.strip_prefix("acc_sat_").map_or((name, false), |name| (name, true));
    let signed = match name.strip_prefix("4x8packed_")? {
        "uu_uint" => [false, false],
        "us_int" => [false, true],
        "su_int" => [true, false],
        "ss_int" => [true, true],
        _ => return None,
    };
    Some(Import::Dot(signed, accumulates))
}

/// From what follows `work_group_`, such as `scan_inclusive_logical_or`.
fn bitwise(name: &str) -> Option<Import> {
    // `rsplit_once` would take 300 bytes of flash.
    let (name, operation) = name.split_at_checked(name.bytes().rposition(|byte| byte == b'_')?)?;
    let (name, is_logical) = name.strip_suffix("_logical").map_or((name, false), |name| (name, true));
    let operation = match operation {
        "_and" => Op::And,
        "_or" => Op::Or,
        "_xor" => Op::Xor,
        _ => return None,
    };
    let reach = match name {
        "reduce" => Reach::WHOLE,
        "scan_inclusive" => Reach::Scan(true),
        "scan_exclusive" => Reach::Scan(false),
        _ => return None,
    };
    Some(Import::Bitwise(operation, reach, is_logical))
}

fn import(symbol: &str) -> Option<Import> {
    let (name, parameters) = demangle(symbol).or_else(|| symbol.starts_with("__to_").then_some((symbol, "")))?;
    #[cfg(feature = "images")]
    if let Some(function) = super::image::ImageFunction::named(name) {
        return Some(Import::Image(function));
    }
    Some(match name {
        "mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence" => Import::Fence,
        "barrier" | "work_group_barrier" => Import::Barrier,
        "sub_group_barrier" => Import::SubGroupBarrier,
        "get_work_dim" => Import::Query(BuiltIn::WorkDim),
        "get_global_id" => Import::Query(BuiltIn::GlobalInvocationId),
        "get_local_id" => Import::Query(BuiltIn::LocalInvocationId),
        "get_group_id" => Import::Query(BuiltIn::WorkgroupId),
        "get_global_offset" => Import::Query(BuiltIn::GlobalOffset),
        "get_global_linear_id" => Import::Query(BuiltIn::GlobalLinearId),
        "get_local_linear_id" => Import::Query(BuiltIn::LocalInvocationIndex),
        "get_global_size" => Import::Query(BuiltIn::GlobalSize),
        "get_local_size" => Import::Query(BuiltIn::WorkgroupSize),
        "get_enqueued_local_size" => Import::Query(BuiltIn::EnqueuedWorkgroupSize),
        "get_num_groups" => Import::Query(BuiltIn::NumWorkgroups),
        "__to_global" => Import::Cast(StorageClass::CrossWorkgroup),
        "__to_local" => Import::Cast(StorageClass::Workgroup),
        "__to_private" => Import::Cast(StorageClass::Function),
        "get_fence" => Import::FenceFlags,
        _ => match name.split_once(['_'])? {
            ("atomic" | "atom", rest) => atomic_function(rest, ends_signed(parameters))?,
            ("convert", rest) => conversion(rest, ends_signed(parameters))?,
            ("dot", rest) => packed_dot(rest)?,
            _ => bitwise(name.strip_prefix("work_group_")?)?,
        },
    })
}

impl Translator<'_> {
    /// Whether a call to this import can be translated.
    pub fn provides(symbol: &str) -> bool {
        import(symbol).is_some()
    }

    /// Whether a call to this import only computes its result.
    pub(super) fn is_pure(symbol: &str) -> bool {
        matches!(import(symbol), Some(Import::Convert(_) | Import::Query(_) | Import::Dot(..)))
    }

    pub(super) fn call_import(&mut self, inst: &Inst) -> Result<()> {
        let symbol = self.module.import_name(inst.word(2)?).unwrap_or_default();
        let import = import(&symbol).ok_or_else(|| undefined("function", &symbol))?;
        let name = demangle(&symbol).map_or(&*symbol, |(name, _)| name);
        operands::check_arguments(&format_args!("a call to `{name}`"), inst.rest(FIRST).len(), import.arguments(name))?;
        match import {
            Import::Atomic(operation, sources) => self.imported_atomic(inst, operation, sources)?,
            Import::CompareExchange => self.imported_compare_exchange(inst)?,
            Import::Fence => _ = self.b.emit(Kind::Fence, Width::W32, &[]),
            #[cfg(feature = "images")]
            Import::Image(function) => self.image_function(inst, function)?,
            Import::Barrier => self.work_group_barrier(),
            Import::SubGroupBarrier | Import::Bitwise(..) if !COLLECTIVES => return Err(no_collectives()),
            Import::SubGroupBarrier => self.sub_group_barrier(),
            Import::Convert(conversion) => self.convert(inst, inst.rest(FIRST), conversion)?,
            Import::Query(built_in) => self.query(inst, built_in)?,
            Import::Dot(signed, accumulates) => self.integer_dot(inst, FIRST, signed, accumulates)?,
            Import::Bitwise(operation, reach, is_logical) => {
                let (mut number, mut x) = self.scalar(inst.word(FIRST)?)?;
                if is_logical {
                    let truth = self.b.immediate(Op::Ne, x, 0);
                    (number, x) = (Number::Int(1), self.b.truncate(truth, 1));
                }
                let parts = self.combine(Scope::Workgroup, operation, reach, number, [x].into());
                self.define(inst, &parts)?;
            }
            Import::Cast(class) => {
                let pointer = self.cast_to(inst.word(FIRST)?, class)?;
                self.define(inst, &pointer)?;
            }
            // `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`.
            Import::FenceFlags => {
                let flags = self.local_or_global(inst.word(FIRST)?, [1, 2])?;
                self.define(inst, &flags)?;
            }
        }
        if core::mem::take(&mut self.b.mistyped) {
            Err(inst.invalid("has arguments of the wrong type"))
        } else {
            Ok(())
        }
    }

    fn imported_atomic(&mut self, inst: &Inst, operation: Op, mut sources: [Given; 2]) -> Result<()> {
        let has_result = self.module.ty(inst.word(0)?)?.parts != 0;
        let result = if has_result { self.module.numbers(inst.word(0)?)?.0 } else { Number::Bool };
        let (number, given) = match (sources[0], result) {
            (Given::Operand(index), _) => self.scalar(inst.word(index)?).map(|(number, x)| (number, Some(x)))?,
            (_, Number::Bool) => (Number::Int(32), None),
            (_, number) => (number, None),
        };
        let operation = match (operation, number, given) {
            (Op::Add, Number::Float(_), _) => Op::FAdd,
            (Op::Sub, Number::Float(bits), Some(x)) => {
                sources = [Given::Value(self.b.immediate(Op::Xor, x, 1 << (bits - 1))); 2];
                Op::FAdd
            }
            (Op::MinU, Number::Float(_), _) => Op::Fmin,
            (Op::MaxU, Number::Float(_), _) => Op::Fmax,
            _ => operation,
        };
        let old = self.atomic(inst, inst.word(FIRST)?, number, operation, sources)?;
        let value = if result == Number::Bool { self.b.immediate(Op::Ne, old, 0) } else { old };
        if has_result { self.define(inst, &[value]) } else { Ok(()) }
    }

    fn imported_compare_exchange(&mut self, inst: &Inst) -> Result<()> {
        let ((place, _), (number, new)) = (self.pointer(inst.word(FIRST + 1)?)?, self.scalar(inst.word(FIRST + 2)?)?);
        let expected = self.load_number(place, number, false);
        let sources = [new, expected].map(Given::Value);
        let old = self.atomic(inst, inst.word(FIRST)?, number, Op::CompareExchange, sources)?;
        self.store_number(place, number, old, false);
        let was_expected = self.b.binary(Op::Eq, old, expected);
        self.define(inst, &[was_expected])
    }

    fn query(&mut self, inst: &Inst, built_in: BuiltIn) -> Result<()> {
        let values = self.built_in_values(built_in as u32)?;
        let mut value = values[0];
        if values.len() > 1 {
            let (_, dimension) = self.scalar(inst.word(FIRST)?)?;
            value = self.pick(&values, dimension);
        }
        let value = self.b.extract_bits(value, 0, self.module.numbers(inst.word(0)?)?.0.bits());
        self.define(inst, &[value])
    }
}
