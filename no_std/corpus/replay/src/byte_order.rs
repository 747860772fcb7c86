//! The corpus passes raw bytes. This checks the typed API: the caller sees native values, and kernels little-endian.

use bytemuck::{Pod, Zeroable};
use spirloom::{Buffer, Context, Error, Program, Queue};

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Record {
    tag: u8,
    spare: u8,
    count: u16,
    weight: f32,
}
spirloom::element!(Record { tag, spare, count, weight });

/// Panics on a wrong result.
pub fn check(context: &Context) -> Result<(), Error> {
    let program = Program::build(context, include_bytes!("byte_order.spv"))?;
    let mut lent = [Record { tag: 1, spare: 9, count: 0x01ff, weight: 1.5 }];
    let (words, bytes) = (Buffer::read_only(&[0x0403_0201u32, 0x0807_0605])?, Buffer::<u8>::zeroed(context, 16)?);
    let (records, totals) = (Buffer::borrowed(&mut lent), Buffer::from_slice(context, &[0x1_0000_00ffu64])?);

    let mut kernel = program.kernel("byte_order")?;
    kernel.set_arg("words", &words)?;
    kernel.set_arg("bytes", &bytes)?;
    kernel.set_arg("records", &records)?;
    kernel.set_arg("totals", &totals)?;
    kernel.set_arg("scalar", 0x0c0b_0a09u32)?;
    kernel.set_arg("pair", [0x0e0du16, 0x100f])?;
    kernel.set_arg("extra", Record { tag: 2, spare: 0, count: 0x0102, weight: 0.25 })?;
    Queue::new(context).run(&kernel, 1)?;

    assert!(bytes.to_vec().into_iter().eq(1..=16), "bytes: {:?}", bytes.to_vec());
    assert_eq!(totals.to_vec(), [0x1_0000_00ff + 0x0807_0605 + 0x0c0b_0a09 + 0x100f]);
    let sum = Record { tag: 3, spare: 9, count: 0x0301, weight: 1.75 };
    assert_eq!(records.to_vec(), [sum]);
    drop(kernel);
    drop(records);
    assert_eq!(lent, [sum]);
    Ok(())
}
