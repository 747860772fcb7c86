//! Modules that a compiler has damaged. Each gives the right result, or is refused by a message that names the cause.

mod decorations;
mod operands;

use spirloom::{Context, Program};
use spirv::Op;

/// A module that a test can change, whether or not it stays valid.
#[derive(Clone)]
struct Module {
    header: Vec<u32>,
    instructions: Vec<(Op, Vec<u32>)>,
}

impl Module {
    fn new(bytes: &[u8]) -> Self {
        let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (header, mut rest) = words.split_at(5);
        let mut instructions = Vec::new();
        while let Some(&first) = rest.first() {
            let inst;
            (inst, rest) = rest.split_at(first as usize >> 16);
            instructions.push((Op::from_u32(first & 0xffff).unwrap(), inst[1..].to_vec()));
        }
        Self { header: header.to_vec(), instructions }
    }

    /// A module of the corpus.
    fn case(topic: &str, name: &str) -> Self {
        let path = format!("{}/spirv-tests/cases/{topic}/spv/{name}.spv", env!("CARGO_MANIFEST_DIR"));
        Self::new(&std::fs::read(path).unwrap())
    }

    fn fresh_id(&mut self) -> u32 {
        self.header[3] += 1;
        self.header[3] - 1
    }

    fn bytes(&self) -> Vec<u8> {
        let mut words = self.header.clone();
        for (op, operands) in &self.instructions {
            words.push((operands.len() as u32 + 1) << 16 | *op as u32);
            words.extend(operands);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

/// The log of a build that fails, or nothing.
fn refusal(module: &[u8]) -> String {
    Program::build(&Context::default(), module).err().map(|error| error.to_string()).unwrap_or_default()
}
