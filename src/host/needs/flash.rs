//! An estimate of the flash that a lowered kernel takes on a Cortex-M4F, in firmware that is compiled for size.
//!
//! Its tables are counted. The linker keeps a handler for each opcode that it uses, and those have sizes by their kind,
//! which `scripts/cross needs` holds to real images.

use alloc::vec::Vec;

use engine::bytecode::{Datum, Opcode, Path};
use engine::exec::Compiled;
use engine::interface::Origin;
use engine::ops::{Op, Width};

use crate::error::Error;
use crate::host::Program;

/// Firmware that launches a kernel which does nothing, and does not format errors.
pub const RUNTIME_FLASH: usize = 15_600;

const INSTRUCTION: usize = 36;
const SITE: usize = 20;
const CONSTANT: usize = 8;
/// A parameter or a region, without its name.
const DESCRIPTION: usize = 52;

/// Code that several handlers call, with its bytes.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum Common {
    /// Finds a lane's place, and faults.
    Access = 2100,
    Loads = 800,
    Stores = 900,
    Private = 400,
    /// Parks lanes, and brings them together.
    Masks = 1200,
    /// Calls an operation for each lane.
    Calls = 300,
    Division = 500,
    Exponential = 200,
    Logarithm = 350,
    Reduction = 700,
    Doubles = 3000,
    Printing = 9500,
}

pub(super) fn of(program: &Program, kernel: &Compiled) -> Result<usize, Error> {
    let (code, info) = (program.assemble(kernel)?, &kernel.info);
    let names = info.params.iter().map(|param| param.name.len() + param.type_name.len()).sum::<usize>();
    let variables = info.regions.iter().filter(|region| matches!(region.origin, Origin::Variable { .. }));
    let mut bytes = code.instructions.len() * INSTRUCTION
        + code.sites.len() * SITE
        + (code.constants.len() + code.inputs.len()) * CONSTANT
        + (info.params.len() + info.regions.len() - 1) * DESCRIPTION
        + names
        + variables.map(|region| region.size.next_multiple_of(8) as usize).sum::<usize>();
    let (mut opcodes, mut called) = (Vec::new(), Vec::new());
    for opcode in code.instructions.iter().map(|instruction| instruction.opcode) {
        if !opcodes.contains(&opcode) {
            opcodes.push(opcode);
            let (own, commons) = handler(opcode);
            bytes += own;
            for &common in commons.iter().filter(|&common| !called.contains(common)).collect::<Vec<_>>() {
                called.push(common);
                bytes += common as usize;
            }
        }
    }
    Ok(bytes)
}

fn handler(opcode: Opcode) -> (usize, &'static [Common]) {
    use Common::*;
    match opcode {
        Opcode::Return => (0, &[]),
        Opcode::Uniform(op, width) => operation(op, width, 30),
        Opcode::Varying(op, width) => operation(op, width, 120),
        Opcode::SplitIf(..) => (100, &[Masks]),
        Opcode::Load(_, Datum::U64, _) | Opcode::Store(_, Datum::U64, _) => (40, &[Access]),
        Opcode::Load(Path::Varying, ..) => (100, &[Access, Loads]),
        Opcode::Store(Path::Varying, ..) => (60, &[Access, Stores]),
        Opcode::Load(Path::Private, ..) | Opcode::Store(Path::Private, ..) => (200, &[Access, Private]),
        Opcode::Load(..) | Opcode::Store(..) => (100, &[Access]),
        Opcode::Atomic(..) | Opcode::RegionAt => (300, &[Access]),
        Opcode::Combine(..) | Opcode::Shuffle(_) => (500, &[]),
        Opcode::Print => (0, &[Printing]),
        _ => (100, &[]),
    }
}

/// `short` is what the handler takes if the operation is only a few instructions.
fn operation(op: Op, width: Width, short: usize) -> (usize, &'static [Common]) {
    use {Common::*, Op::*};
    let is_wide = width == Width::W64;
    let is_float = (FEq as usize..).contains(&(op as usize));
    match op {
        DivU | DivS | RemU | RemS if is_wide => (150, &[Calls, Division]),
        _ if is_wide && is_float => (if op.is_cheap() { 100 } else { 1200 }, &[Calls, Doubles]),
        Fma => (2500, &[Calls]),
        _ if op.is_cheap() || !is_float => (short + 40 * usize::from(is_wide), &[]),
        Sin | Cos | Tan => (250, &[Calls, Reduction]),
        Exp | Exp2 | Exp10 | ExpM1 | Sinh | Cosh | Tanh => (150, &[Calls, Exponential]),
        Log | Log2 | Log10 | Log1p | Asinh | Acosh | Atanh => (150, &[Calls, Logarithm]),
        Pow | PowN | PowR | RootN | Tgamma | Lgamma | Erf | Erfc => (700, &[Calls, Exponential, Logarithm]),
        Asin | Acos | Atan | Atan2 | AsinPi | AcosPi | AtanPi | Atan2Pi | Sqrt | Rsqrt | Cbrt | Hypot => {
            (350, &[Calls])
        }
        _ => (200, &[Calls]),
    }
}
