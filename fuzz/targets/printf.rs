//! Calls `printf` with any format. An input is a count of arguments, then for each a byte for its type and eight for its
//! bits, and then the format.

#![no_main]

use libfuzzer_sys::fuzz_target;
use spirloom::Queue;
use spirloom_fuzz::module::Module;
use spirloom_fuzz::{build, context};
use spirv::{Op, OpenclStd100Op, StorageClass};

const CONSTANT: u32 = StorageClass::UniformConstant as u32;

/// A pointer to a new array of constant bytes.
fn string(module: &mut Module, text: &[u8]) -> u32 {
    let [byte, int] = [8, 32].map(|bits| module.define(Op::TypeInt, None, &[bits, 0]));
    let len = module.define(Op::Constant, Some(int), &[text.len() as u32]);
    let array = module.define(Op::TypeArray, None, &[byte, len]);
    let bytes: Vec<u32> = text.iter().map(|&value| module.define(Op::Constant, Some(byte), &[value.into()])).collect();
    let contents = module.define(Op::ConstantComposite, Some(array), &bytes);
    let [whole, first] = [array, byte].map(|pointee| module.define(Op::TypePointer, None, &[CONSTANT, pointee]));
    let variable = module.define(Op::Variable, Some(whole), &[CONSTANT, contents]);
    module.define(Op::SpecConstantOp, Some(first), &[Op::Bitcast as u32, variable])
}

fn argument(module: &mut Module, [kind, bits @ ..]: [u8; 9]) -> u32 {
    let scalar = match kind % 8 {
        7 => return string(module, &bits),
        size @ 0..4 => (module.define(Op::TypeInt, None, &[8 << size, 0]), size == 3),
        size => (module.define(Op::TypeFloat, None, &[1 << size]), size == 6),
    };
    let words: Vec<u32> = bits.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let value = module.define(Op::Constant, Some(scalar.0), &words[..1 + usize::from(scalar.1)]);
    match [1, 1, 1, 2, 3, 4, 8, 16][usize::from(kind / 8 % 8)] {
        1 => value,
        len => {
            let vector = module.define(Op::TypeVector, None, &[scalar.0, len]);
            module.define(Op::ConstantComposite, Some(vector), &vec![value; len as usize])
        }
    }
}

fn module(input: &[u8]) -> Option<Vec<u8>> {
    let (&count, rest) = input.split_first()?;
    let (arguments, format) = rest.split_at_checked(9 * usize::from(count % 4))?;
    let mut module = Module::default();
    let set = module.define(Op::ExtInstImport, None, &[*b"Open", *b"CL.s", *b"td\0\0"].map(u32::from_le_bytes));
    module.push(Op::MemoryModel, &[1 + u32::from(count / 4 % 2), spirv::MemoryModel::OpenCL as u32]);
    let mut operands = vec![set, OpenclStd100Op::printf as u32, string(&mut module, format)];
    operands.extend(arguments.as_chunks().0.iter().map(|&bytes| argument(&mut module, bytes)));
    let (void, int) = (module.define(Op::TypeVoid, None, &[]), module.define(Op::TypeInt, None, &[32, 0]));
    let signature = module.define(Op::TypeFunction, None, &[void]);
    let kernel = module.define(Op::Function, Some(void), &[0, signature]);
    module.define(Op::Label, None, &[]);
    module.define(Op::ExtInst, Some(int), &operands);
    [Op::Return, Op::FunctionEnd].into_iter().for_each(|op| module.push(op, &[]));
    module.push(Op::EntryPoint, &[spirv::ExecutionModel::Kernel as u32, kernel, b'k'.into()]);
    Some(module.bytes())
}

fuzz_target!(|input: &[u8]| {
    let context = context();
    let Some(program) = module(input).and_then(|module| build(&context, &module)) else { return };
    let kernel = program.kernel("k").unwrap();
    let [once, twice] = [1, 2].map(|items| {
        let mut text = Vec::new();
        let mut keep = |bytes: &[u8]| text.extend_from_slice(bytes);
        let event = Queue::new(&context).start(&kernel, items).unwrap().with_printf(&mut keep).finish().unwrap();
        (text, event.printf_dropped())
    });
    // Two work-items print the same text one after the other, as far as the limit, and the rest is counted.
    let (kept, total) = (context.device().printf_limit(), 2 * (once.0.len() as u64 + once.1));
    assert!(twice.0.iter().eq(once.0.iter().chain(&once.0).take(kept)));
    assert_eq!(twice.0.len() as u64 + twice.1, total);
});
