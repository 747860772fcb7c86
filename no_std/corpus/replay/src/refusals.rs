//! Modules that every target must refuse, the smallest included, since firmware takes its modules from outside.

use alloc::string::ToString;
use alloc::{vec, vec::Vec};

use spirloom::{Context, Program};

// SPIR-V's opcodes.
const EXT_INST_IMPORT: u32 = 11;
const EXT_INST: u32 = 12;
const MEMORY_MODEL: u32 = 14;
const ENTRY_POINT: u32 = 15;
const TYPE_VOID: u32 = 19;
const TYPE_INT: u32 = 21;
const TYPE_STRUCT: u32 = 30;
const TYPE_FUNCTION: u32 = 33;
const FUNCTION: u32 = 54;
const FUNCTION_PARAMETER: u32 = 55;
const FUNCTION_END: u32 = 56;
const FUNCTION_CALL: u32 = 57;
const I_ADD: u32 = 128;
const LABEL: u32 = 248;
const RETURN: u32 = 253;

const VOID: u32 = 1;

struct Module {
    words: Vec<u32>,
}

impl Module {
    fn new() -> Self {
        let mut module = Self { words: vec![0x0723_0203, 0x1_0000, 0, VOID + 1, 0] };
        module.add(MEMORY_MODEL, &[1, 2]);
        module.add(TYPE_VOID, &[VOID]);
        module
    }

    fn add(&mut self, opcode: u32, operands: &[u32]) {
        self.words.push((operands.len() as u32 + 1) << 16 | opcode);
        self.words.extend(operands);
    }

    /// Adds an instruction with a new id between `before` and `after`.
    fn define(&mut self, opcode: u32, before: &[u32], after: &[u32]) -> u32 {
        let id = self.words[3];
        self.words[3] += 1;
        self.add(opcode, &[before, &[id], after].concat());
        id
    }

    fn function(&mut self, types: &[u32], body: impl FnOnce(&mut Self, &[u32])) -> u32 {
        let signature = self.define(TYPE_FUNCTION, &[], &[&[VOID], types].concat());
        let id = self.define(FUNCTION, &[VOID], &[0, signature]);
        let parameters: Vec<u32> = types.iter().map(|&ty| self.define(FUNCTION_PARAMETER, &[ty], &[])).collect();
        self.define(LABEL, &[], &[]);
        body(self, &parameters);
        self.add(RETURN, &[]);
        self.add(FUNCTION_END, &[]);
        id
    }

    /// A function that makes 2^`levels` calls.
    fn doubling(&mut self, levels: u32) -> u32 {
        let leaf = self.function(&[], |_, _| {});
        (0..levels).fold(leaf, |callee, _| {
            self.function(&[], |module, _| (0..2).for_each(|_| _ = module.define(FUNCTION_CALL, &[VOID], &[callee])))
        })
    }

    /// Makes a function the body of `count` kernels, and expects the build to fail with these words.
    fn assert_refused(mut self, context: &Context, function: u32, count: u32, cause: &str) {
        for number in 0..count {
            let name = [b'k', b'a' + (number % 26) as u8, b'a' + (number / 26) as u8, 0];
            self.add(ENTRY_POINT, &[6, function, u32::from_le_bytes(name)]);
        }
        let bytes: Vec<u8> = self.words.into_iter().flat_map(u32::to_le_bytes).collect();
        let log = Program::build(context, &bytes).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(log.contains(cause), "`{cause}` is not in: {log}");
    }
}

/// Panics unless each is refused for the right cause. Without its check, one would build or exhaust the heap.
pub fn check(context: &Context) {
    let mut module = Module::new();
    let kernel = module.doubling(30);
    module.assert_refused(context, kernel, 1, "the kernel's size");

    let mut module = Module::new();
    let kernel = module.doubling(18);
    module.assert_refused(context, kernel, 100, "the size of all the kernels");

    // Each instruction of a set has the set's name read.
    let mut module = Module::new();
    let mut name = vec![0; 60_000];
    name[..3].copy_from_slice(&[*b"NonS", *b"eman", *b"tic."].map(u32::from_le_bytes));
    let set = module.define(EXT_INST_IMPORT, &[], &name);
    let kernel = module.function(&[], |module, _| (0..2).for_each(|_| _ = module.define(EXT_INST, &[VOID], &[set, 0])));
    module.assert_refused(context, kernel, 400, "the work of reading the module");

    let mut module = Module::new();
    let nothing = module.define(TYPE_STRUCT, &[], &[]);
    let kernel = module.function(&vec![nothing; (16 << 10) + 1], |_, _| {});
    module.assert_refused(context, kernel, 1, "the number of a kernel's parameters");

    let mut module = Module::new();
    let types = [8, 32].map(|bits| module.define(TYPE_INT, &[], &[bits, 0]));
    let kernel = module.function(&types, |module, both| _ = module.define(I_ADD, &[types[0]], both));
    module.assert_refused(context, kernel, 1, "operands of the wrong type");
}
