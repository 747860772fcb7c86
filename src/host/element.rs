//! The Rust types that buffers and by-value arguments hold.

use engine::interface::{Scalar, ValueType};

/// Plain data that a kernel can take.
///
/// The caller always sees native values. The device is little-endian, so on a big-endian host values are converted on
/// their way in and out. For a struct, use [`element!`](crate::element).
pub trait Element: bytemuck::Pod {
    /// The type of every scalar in it, or `None` for a struct.
    const SCALAR: Option<Scalar> = None;

    /// Reverses the bytes of each scalar in it.
    fn swap_scalar_bytes(&mut self);
}

/// Converts between the host's byte order and the device's.
pub(super) fn convert<T: Element>(values: &mut [T]) {
    if cfg!(target_endian = "big") {
        values.iter_mut().for_each(T::swap_scalar_bytes);
    }
}

pub(super) fn converted<T: Element>(mut value: T) -> T {
    convert(core::slice::from_mut(&mut value));
    value
}

pub(super) fn type_of<T: Element>() -> ValueType {
    let size = u32::try_from(size_of::<T>()).unwrap_or(u32::MAX);
    ValueType::new(T::SCALAR, T::SCALAR.map_or(1, |scalar| size / scalar.size() as u32), size)
}

macro_rules! scalars {
    ($($scalar:ident: $($rust:ty),*;)*) => {$($(
        impl Element for $rust {
            const SCALAR: Option<Scalar> = Some(Scalar::$scalar);

            fn swap_scalar_bytes(&mut self) {
                bytemuck::bytes_of_mut(self).reverse();
            }
        }
    )*)*};
}

scalars! {
    Int8: i8, u8;
    Int16: i16, u16;
    Int32: i32, u32;
    Int64: i64, u64;
    Float16: half::f16;
    Float32: f32;
    Float64: f64;
}

/// A vector, or an array within a struct.
impl<T: Element, const N: usize> Element for [T; N] {
    const SCALAR: Option<Scalar> = T::SCALAR;

    fn swap_scalar_bytes(&mut self) {
        self.iter_mut().for_each(T::swap_scalar_bytes);
    }
}

/// Implements [`Element`] for a struct that is [`bytemuck::Pod`], given all its fields. Lay the struct out as OpenCL C
/// does: `#[repr(C)]`, with each vector at a multiple of its size, and padding as fields of its own.
///
/// ```
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 2],
///     mass: f32,
///     id: u32,
/// }
/// spirloom::element!(Particle { position, mass, id });
/// ```
#[macro_export]
macro_rules! element {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl $crate::Element for $name {
            fn swap_scalar_bytes(&mut self) {
                // By value, as the struct may be packed. Leaving a field out does not compile.
                let Self { $(mut $field),* } = *self;
                $($crate::Element::swap_scalar_bytes(&mut $field);)*
                *self = Self { $($field),* };
            }
        }
    };
}
