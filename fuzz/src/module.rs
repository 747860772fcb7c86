//! A module as a list of instructions, with no more understanding of them than that.

use spirv::Op;

#[derive(Clone)]
pub struct Instruction {
    pub opcode: u16,
    pub operands: Vec<u32>,
}

impl Instruction {
    pub fn op(&self) -> Op {
        Op::from_u32(self.opcode.into()).unwrap_or(Op::Nop)
    }
}

pub struct Module {
    /// The magic number, the version, the generator, the bound on ids and a reserved word.
    pub header: [u32; 5],
    pub instructions: Vec<Instruction>,
}

impl Default for Module {
    fn default() -> Self {
        Self { header: [spirv::MAGIC_NUMBER, 0x1_0200, 0, 1, 0], instructions: Vec::new() }
    }
}

impl Module {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (&header, mut rest) = words.split_first_chunk()?;
        let mut instructions = Vec::new();
        while let Some(&first) = rest.first() {
            let operands = rest.split_off(..first as usize >> 16)?.get(1..)?.to_vec();
            instructions.push(Instruction { opcode: first as u16, operands });
        }
        Some(Self { header, instructions })
    }

    pub fn bytes(&self) -> Vec<u8> {
        let words = self.instructions.iter().flat_map(|Instruction { opcode, operands }| {
            std::iter::once((operands.len() as u32 + 1) << 16 | u32::from(*opcode)).chain(operands.iter().copied())
        });
        self.header.into_iter().chain(words).flat_map(u32::to_le_bytes).collect()
    }

    pub fn new_id(&mut self) -> u32 {
        let id = self.header[3];
        self.header[3] = id.wrapping_add(1);
        id
    }

    pub fn push(&mut self, op: Op, operands: &[u32]) {
        self.instructions.push(Instruction { opcode: op as u16, operands: operands.to_vec() });
    }

    /// Appends an instruction that has a result, which follows its type if it has one.
    pub fn define(&mut self, op: Op, ty: Option<u32>, rest: &[u32]) -> u32 {
        let id = self.new_id();
        self.push(op, &[ty.as_slice(), &[id], rest].concat());
        id
    }
}
