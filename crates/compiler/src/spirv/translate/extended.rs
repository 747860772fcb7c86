//! `OpExtInst`: sends each OpenCL.std function to the file for its family, and skips debug information.

use alloc::vec::Vec;

use engine::ops::Op;
use spirv::OpenclStd100Op as Std;

use super::Translator;
use crate::spirv::log::{Problem, Result, named};
use crate::spirv::module::Definition;
use crate::spirv::operands;
use crate::spirv::types::Id;
use crate::spirv::words::Inst;

const OPENCL_STD: [[u8; 4]; 3] = [*b"Open", *b"CL.s", *b"td\0\0"];
/// The starts of the names of instruction sets that do not affect what a kernel does.
const NO_MEANING: [&str; 4] = ["NonSemantic.", "OpenCL.DebugInfo.", "DebugInfo", "SPIRV.debug"];

impl Translator<'_> {
    pub(super) fn extended_instruction(&mut self, inst: &Inst) -> Result<()> {
        let (set, number, ids) = (inst.word(2)?, inst.word(3)?, inst.rest(4));
        let Definition::InstructionSet(position) = self.module.definition(set) else {
            return Err(self.module.is_not(set, "an instruction set"));
        };
        let name = self.module.inst(position)?.rest(1);
        if name != OPENCL_STD.map(u32::from_le_bytes) {
            let (name, _) = self.module.string(name);
            let has_meaning = !NO_MEANING.iter().any(|start| name.starts_with(start));
            return if has_meaning {
                Err(Problem::unsupported(format_args!("the instruction set `{name}`")))
            } else {
                Ok(())
            };
        }
        let unsupported =
            || Problem::unsupported(format_args!("the OpenCL.std function {}", named(Std::from_u32, number)));
        let function = Std::from_u32(number).ok_or_else(unsupported)?;
        operands::check_function(function, ids.len())?;
        let families = [Self::float_function, Self::integer_function, Self::geometric_function, Self::vector_access];
        match function {
            Std::prefetch => Ok(()),
            Std::select => self.select_by_bits(inst, ids),
            Std::shuffle | Std::shuffle2 => self.shuffle_by_mask(inst, ids),
            #[cfg(feature = "printf")]
            Std::printf => self.printf(inst, ids),
            #[cfg(not(feature = "printf"))]
            Std::printf => Err(Problem::needs_feature("`printf`", "printf")),
            _ => families
                .iter()
                .find_map(|family| family(self, function, inst, ids))
                .unwrap_or_else(|| Err(unsupported())),
        }
    }

    /// A vector chooses by each component's top bit, and a scalar by being nonzero.
    fn select_by_bits(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        let is_vector = self.module.numbers(inst.word(0)?)?.1 > 1;
        self.map(inst, ids, 3, &|b, component| {
            let [if_clear, if_set, chooser] = component.values;
            let is_set = if is_vector {
                let signed = b.extend_sign(chooser, component.types[2].bits());
                b.immediate(Op::LtS, signed, 0)
            } else {
                b.immediate(Op::Ne, chooser, 0)
            };
            b.select(is_set, if_set, if_clear)
        })
    }

    /// Only as many low bits of the mask count as it takes to name a component.
    fn shuffle_by_mask(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        let (sources, mask) = ids.split_at(ids.len() - 1);
        let mut components = Vec::new();
        for &source in sources {
            components.extend(self.components(source)?.1);
        }
        let mut parts = self.components(mask[0])?.1;
        for part in &mut parts {
            let index = self.b.extract_bits(*part, 0, components.len().next_power_of_two().ilog2());
            *part = self.pick(&components, index);
        }
        self.define(inst, &parts)
    }
}
