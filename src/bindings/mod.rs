//! Kernels as Rust functions. [`Bindings`](crate::Bindings) writes them in a build script, and the traits here are the
//! types of their parameters.
//!
//! For `kernel void scale(global const float *in, global float *out, float factor)` there is a function that gives a
//! [`Kernel`](crate::Kernel) with all its arguments:
//!
//! ```
//! # mod kernels { include!("../../tests/bindings/kernels.rs"); }
//! # use spirloom::{Buffer, Context, Queue};
//! # let context = Context::default();
//! let (input, mut out) = (Buffer::read_only(&[1f32, 2.0])?, Buffer::<f32>::zeroed(&context, 2)?);
//! Queue::new(&context).run(&kernels::scale(&input, &mut out, 1.5)?, 2)?;
//! assert_eq!(out.to_vec(), [1.5, 3.0]);
//! # Ok::<(), spirloom::Error>(())
//! ```
//!
//! An argument of the wrong type does not compile. That holds for the sign of an integer,
//!
//! ```compile_fail,E0277
//! # mod kernels { include!("../../tests/bindings/kernels.rs"); }
//! fn wrong(bytes: &spirloom::Buffer<i8>, out: &mut spirloom::Buffer<u32>) {
//!     drop(kernels::widen(bytes, out)); // It takes `global const uchar4 *`.
//! }
//! ```
//!
//! for a read-only buffer where the pointer is not to `const`,
//!
//! ```compile_fail,E0277
//! # mod kernels { include!("../../tests/bindings/kernels.rs"); }
//! fn wrong(table: &spirloom::ReadOnlyBuffer<f32>) {
//!     drop(kernels::scale(table, table, 1.5));
//! }
//! ```
//!
//! and for the size of a struct.
//!
//! ```compile_fail,E0080
//! # mod kernels { include!("../../tests/bindings/kernels.rs"); }
//! # #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)] #[repr(C)] struct Pair { key: i32, value: f32 }
//! # spirloom::element!(Pair { key, value });
//! let mut triples = [[0u32; 3]]; // It takes `global Pair *`.
//! drop(kernels::mixed(&spirloom::Buffer::borrowed(&mut triples), Pair { key: 1, value: 2.0 }, 1i16, [0; 3], 4));
//! ```

#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod names;
#[cfg(all(feature = "std", feature = "source"))]
mod rust;
#[cfg(all(feature = "std", feature = "source"))]
pub(crate) mod script;

use crate::{Buffer, Element, IntoArg, ReadOnlyBuffer};

/// The functions in a file that [`Bindings`](crate::Bindings) wrote, as the items of a module.
///
/// ```ignore
/// mod kernels {
///     spirloom::include_bindings!("kernels.rs");
/// }
/// ```
#[macro_export]
macro_rules! include_bindings {
    ($file:literal) => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $file));
    };
}

/// What a pointer to `const` or to `constant` memory takes: a reference to any buffer.
#[diagnostic::on_unimplemented(message = "the kernel takes a reference to a buffer here, and not `{Self}`")]
pub trait Input<'a>: IntoArg<'a> {
    /// What the buffer holds.
    type Element: Element;
}

/// What any other pointer to `global` memory takes: a reference to a buffer that can be written.
#[diagnostic::on_unimplemented(
    message = "the kernel takes a reference to a writable buffer here, and not `{Self}`",
    note = "if the kernel only reads it, make the parameter a pointer to `const`"
)]
pub trait Output<'a>: Input<'a> {}

impl<'a, 'b: 'a, T: Element> Input<'a> for &'b Buffer<'_, T> {
    type Element = T;
}

impl<'a, 'b: 'a, T: Element> Input<'a> for &'b mut Buffer<'_, T> {
    type Element = T;
}

impl<'a, 'b: 'a, T: Element> Input<'a> for &'b ReadOnlyBuffer<'_, T> {
    type Element = T;
}

impl<'a, 'b: 'a, T: Element> Output<'a> for &'b Buffer<'_, T> {}
impl<'a, 'b: 'a, T: Element> Output<'a> for &'b mut Buffer<'_, T> {}

/// The scalar `S`, or an array of it. A buffer of either suits a pointer to `S` or to any vector of it.
#[diagnostic::on_unimplemented(message = "the kernel takes `{S}` here, and not `{Self}`")]
pub trait MadeOf<S> {}

impl<S, T: MadeOf<S>, const N: usize> MadeOf<S> for [T; N] {}

/// Stands for an integer of either sign, where a `typedef` hides which the kernel means.
#[derive(Debug)]
pub enum Integer<const BITS: u32> {}

macro_rules! scalars {
    ($($scalar:ty),*; $($integer:ty),*) => {
        $(impl MadeOf<$scalar> for $scalar {})*
        $(impl MadeOf<$integer> for $integer {})*
        $(impl MadeOf<Integer<{ <$integer>::BITS }>> for $integer {})*
    };
}

scalars!(half::f16, f32, f64; i8, u8, i16, u16, i32, u32, i64, u64);

/// What generated functions refer to. It is not a stable interface.
#[doc(hidden)]
pub mod support {
    pub use half::f16;

    pub use crate::host::{MAX_PARAMS, MAX_VALUE_BYTES, MAX_WIDE_VALUE_BYTES, bind, has_room_for, working_memory_at};

    /// A module that is built when one of its kernels is first asked for.
    #[cfg(feature = "std")]
    pub struct Embedded(&'static [u8], std::sync::OnceLock<Result<crate::Program, crate::Error>>);

    #[cfg(feature = "std")]
    impl Embedded {
        pub const fn new(spirv: &'static [u8]) -> Self {
            Self(spirv, std::sync::OnceLock::new())
        }

        pub fn get(&self) -> Result<&crate::Program, crate::Error> {
            self.1.get_or_init(|| crate::Program::build(&Default::default(), self.0)).as_ref().map_err(Clone::clone)
        }
    }
}
