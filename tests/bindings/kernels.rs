// Written by spirloom::Bindings. Do not edit.

/// The module, for a program that needs other settings than the default.
pub static SPIRV: &[u8] = ::core::include_bytes!("kernels.spv");

static PROGRAM: ::spirloom::bindings::support::Embedded = ::spirloom::bindings::support::Embedded::new(SPIRV); // Needs spirloom's `std` feature.

/// `kernel void scale(global const float* in, global float* out, float factor)`
#[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
pub fn scale<
    'a,
    A0: ::spirloom::bindings::Input<'a, Element: ::spirloom::bindings::MadeOf<f32>>,
    A1: ::spirloom::bindings::Output<'a, Element: ::spirloom::bindings::MadeOf<f32>>,
>(
    in_: A0,
    out: A1,
    factor: f32,
) -> ::core::result::Result<::spirloom::KernelWith<'a, (A0, A1, f32,)>, ::spirloom::Error> {
    ::spirloom::bindings::support::bind(::core::convert::From::from(PROGRAM.get()?), 0, (in_, out, factor,))
}

/// `kernel void widen(global const uchar4* in, global uint4* out)`
#[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
pub fn widen<
    'a,
    A0: ::spirloom::bindings::Input<'a, Element: ::spirloom::bindings::MadeOf<u8>>,
    A1: ::spirloom::bindings::Output<'a, Element: ::spirloom::bindings::MadeOf<u32>>,
>(
    in_: A0,
    out: A1,
) -> ::core::result::Result<::spirloom::KernelWith<'a, (A0, A1,)>, ::spirloom::Error> {
    ::spirloom::bindings::support::bind(::core::convert::From::from(PROGRAM.get()?), 1, (in_, out,))
}

/// `kernel void mixed(global Pair* pairs, Pair first, q15 gain, int3 steps, local int* scratch)`
#[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
pub fn mixed<
    'a,
    A0: ::spirloom::bindings::Output<'a>,
    A1: ::spirloom::Element,
    A2: ::spirloom::Element + ::spirloom::bindings::MadeOf<::spirloom::bindings::Integer<16>>,
>(
    pairs: A0,
    first: A1,
    gain: A2,
    steps: [i32; 3],
    scratch_bytes: usize,
) -> ::core::result::Result<::spirloom::KernelWith<'a, (A0, A1, A2, [i32; 3], ::spirloom::LocalBytes,)>, ::spirloom::Error> {
    const { ::core::assert!(::core::mem::size_of::<A0::Element>() == 8, "`pairs` takes a type of 8 bytes") };
    const { ::core::assert!(::core::mem::size_of::<A1>() == 8, "`first` takes a type of 8 bytes") };
    const { ::core::assert!(::core::matches!(<A1 as ::spirloom::Element>::SCALAR, ::core::option::Option::None), "`first` takes a struct") };
    const { ::core::assert!(::core::mem::size_of::<A2>() == 2, "`gain` takes a type of 2 bytes") };
    ::spirloom::bindings::support::bind(::core::convert::From::from(PROGRAM.get()?), 2, (pairs, first, gain, steps, ::spirloom::LocalBytes(scratch_bytes),))
}

/// `kernel void match(global void* self, int self_, int Ok, int PROGRAM, int _, int A0, int i32, int a_b, int a_b, int c, int d, int e, int f, int g)`
#[allow(dead_code, non_snake_case, clippy::all, clippy::pedantic)]
pub fn match_<
    'a,
    A0: ::spirloom::bindings::Output<'a>,
>(
    self_: A0,
    self__: i32,
    Ok_: i32,
    PROGRAM_: i32,
    __: i32,
    A0: i32,
    i32: i32,
    a_b: i32,
    a_b_: i32,
    c: i32,
    d: i32,
    e: i32,
    f: i32,
    g: i32,
) -> ::core::result::Result<::spirloom::KernelWith<'a, ((A0, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32,), (i32, i32,),)>, ::spirloom::Error> {
    ::spirloom::bindings::support::bind(::core::convert::From::from(PROGRAM.get()?), 3, ((self_, self__, Ok_, PROGRAM_, __, A0, i32, a_b, a_b_, c, d, e,), (f, g,),))
}
