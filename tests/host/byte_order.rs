//! The big-endian device that the driver has on such a host. It is a choice of the build, so every host can test it.

#![cfg(all(feature = "source", feature = "std", feature = "f64", feature = "f16", feature = "images"))]

use std::cell::Cell;

use spirloom::{Access, Arg, ChannelOrder, ChannelType, Context, Image, ImageDesc, ImageFormat, ImageType};
use spirloom::{Program, Queue, Source};

macro_rules! big {
    ($($value:expr),* $(,)?) => { [$(&$value.to_be_bytes()[..]),*].concat() };
}

fn cells(bytes: &mut [u8]) -> &[Cell<u8>] {
    Cell::from_mut(bytes).as_slice_of_cells()
}

fn build(context: &Context, source: &str) -> Program {
    Program::build_source(context, Source::from(source).with_options("-cl-std=CL3.0")).unwrap()
}

/// Runs the kernel `k` on these bytes and by-value arguments, with the optimiser off and on.
#[track_caller]
fn check(source: &str, items: usize, before: &[u8], arguments: &[&[u8]], after: &[u8]) {
    for optimize in [false, true] {
        let context = Context::default().with_big_endian_device(true).with_optimizer(optimize);
        let (program, mut bytes) = (build(&context, source), before.to_vec());
        let mut kernel = program.kernel("k").unwrap();
        kernel.set_arg(0, Arg::memory(cells(&mut bytes), Access::ReadWrite)).unwrap();
        (1..).zip(arguments).for_each(|(index, bytes)| kernel.set_arg(index, Arg::bytes(bytes)).unwrap());
        Queue::new(&context).run(&kernel, [items]).unwrap();
        drop(kernel);
        assert_eq!(bytes, after, "{source}");
    }
}

#[test]
fn numbers_of_every_size_in_memory_and_in_arguments() {
    let source = "typedef struct { long l; double d; int i; float f; short2 s; char4 c; } all;
        kernel void k(global all *p, all by, short2 more, ulong most) {
            p->l += by.l + most; p->d += by.d; p->i += by.i; p->f += by.f; p->s += by.s + more; p->c += by.c;
        }";
    let before = big![255i64, 1.5f64, 255i32, 2.5f32, 255i16, -1i16, 1i8, 2i8, 3i8, 4i8];
    let after = big![511i64 + (1 << 40), 3f64, 510i32, 5f32, 511i16, 254i16, 2i8, 4i8, 6i8, 8i8];
    check(source, 1, &before, &[&before, &big![1i16, 256i16], &big![1u64 + (1 << 40)]], &after);
}

#[test]
fn every_view_of_a_number_has_its_highest_byte_first() {
    for (expression, expected) in [
        ("*(global uchar *)p", 1),
        ("((global ushort *)p)[1]", 0x0304),
        ("vload2(0, (global ushort *)p).y", 0x0304),
        ("vload_half(1, (global half *)p) * 0x1p24f", 0x0304),
        ("as_uchar4(*p).x", 1),
        ("as_uchar4(0x01020304).x", 1),
        ("as_ushort2(as_uchar4(*p)).y", 0x0304),
        ("as_ushort2((uchar4)(1, 2, 3, 4)).y", 0x0304),
        ("as_ulong((uint2)(*p, 7)) >> 32", 0x0102_0304),
        ("as_uchar3(*p).z", 3),
        ("(both.whole = *p, both.bytes[0])", 1),
        ("(both.whole = *p, both.bytes[*p & 1])", 1),
        ("((constant uchar *)table)[2]", 5),
        ("table[*p & 1]", 0x0506),
        ("*pointer", 0x0708),
        ("((global uchar *)&variable)[1] + variable", 0x0a + 0x090a),
        ("__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__", 1),
    ] {
        let source = format!(
            "#ifdef __ENDIAN_LITTLE__\n#error\n#endif
            constant uint table[] = {{0x0506, 0x0708}}, *constant pointer = table + 1;
            global ushort variable = 0x090a;
            kernel void k(global uint *p) {{ union {{ uint whole; uchar bytes[4]; }} both; *p = {expression}; }}"
        );
        check(&source, 1, &[1, 2, 3, 4], &[], &u32::to_be_bytes(expected));
    }
}

#[test]
fn atomics_carry_and_compare_in_that_order() {
    let source = "typedef struct { atomic_long sum; atomic_double real; int less, least, most, bits, once, old; } all;
        kernel void k(global all *p) {
            int i = get_global_id(0);
            atomic_fetch_add(&p->sum, i);
            atomic_fetch_add(&p->real, 0.5);
            if (atomic_dec(&p->less) == 256) atomic_xchg(&p->old, 0x0102);
            atomic_min(&p->least, 300 - i);
            atomic_max(&p->most, i);
            atomic_or(&p->bits, i);
            atomic_cmpxchg(&p->once, 3, 4);
        }";
    let before = big![1i64 << 32, 0f64, 300i32, 0i32, 0i32, 0i32, 3i32, 0i32];
    let after = big![(1i64 << 32) + 999 * 500, 500f64, -700i32, -699i32, 999i32, 1023i32, 4i32, 0x0102i32];
    check(source, 1000, &before, &[], &after);
}

#[test]
fn each_channel_of_a_pixel_is_a_number() {
    let context = Context::default().with_big_endian_device(true);
    let source =
        "kernel void k(read_write image1d_t it) { write_imageui(it, 0, read_imageui(it, 0) + (uint4)(1, 2, 3, 4)); }";
    let program = build(&context, source);
    for (order, data_type, mut bytes, after) in [
        (ChannelOrder::Rgba, ChannelType::Uint8, vec![10, 20, 30, 40], vec![11, 22, 33, 44]),
        (ChannelOrder::R, ChannelType::Uint16, big![255u16], big![256u16]),
        (ChannelOrder::Rgba, ChannelType::Uint16, big![255u16, 1u16, 2u16, 511u16], big![256u16, 3u16, 5u16, 515u16]),
        (ChannelOrder::Rg, ChannelType::Uint32, big![255u32, 65535u32], big![256u32, 65537u32]),
    ] {
        let desc = ImageDesc::new(ImageType::Image1d, ImageFormat::new(order, data_type).unwrap(), [1; 3]);
        let image = Image::from_memory(desc, cells(&mut bytes)).unwrap();
        let mut kernel = program.kernel("k").unwrap();
        kernel.set_arg(0, &image).unwrap();
        Queue::new(&context).run(&kernel, [1]).unwrap();
        drop(kernel);
        assert_eq!(bytes, after, "{order:?} {data_type:?}");
    }
}

#[test]
#[cfg(feature = "check")]
fn the_debugger_reads_memory_and_values_in_that_order() {
    use spirloom::check::debug::{Breakpoint, Session, Target};

    let mut session = Session::new();
    let context = Context::default().with_big_endian_device(true).for_observer(&session);
    let source = "kernel void k(global short *p) {\n int sum = *p + 1;\n *p = sum;\n}";
    let (program, mut bytes, mut queue) = (build(&context, source), big![258i16], Queue::new(&context));
    let mut kernel = program.kernel("k").unwrap();
    kernel.set_arg(0, Arg::memory(cells(&mut bytes), Access::ReadWrite)).unwrap();
    let mut launch = queue.start(&kernel, [1]).unwrap().with_observer(&mut session, &|_| None).unwrap();
    launch.advance(u64::MAX).unwrap();
    let mut stop = launch.stop().unwrap();
    stop.set_breakpoint(Breakpoint::at(Target::Line { file: stop.place().unwrap().file, line: 3 })).unwrap();
    launch.advance(u64::MAX).unwrap();
    let stop = launch.stop().unwrap();
    assert_eq!(["p[0]", "sum"].map(|it| stop.evaluate(it).unwrap().to_string()), ["258", "259"]);
}
