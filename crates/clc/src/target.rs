//! The device that source is compiled for.

use alloc::string::String;
use alloc::vec::Vec;

/// What a kernel may assume about the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) names: Vec<String>,
    pub(crate) address_bits: u32,
    pub(crate) is_big_endian: bool,
}

impl Target {
    /// A 64-bit, little-endian OpenCL 3.0 device with these extensions (`cl_khr_fp64`) and features (`__opencl_c_images`).
    ///
    /// Each becomes a macro, a feature only in OpenCL C 3.0, and brings the types and functions that belong to it.
    pub fn new(extensions_and_features: impl IntoIterator<Item = impl Into<String>>) -> Target {
        let names = extensions_and_features.into_iter().map(Into::into).collect();
        let mut target = Target { names, address_bits: 64, is_big_endian: false };
        for (extension, feature) in [
            ("cl_khr_fp64", "__opencl_c_fp64"),
            ("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"),
            ("cl_khr_3d_image_writes", "__opencl_c_images"),
        ] {
            if target.has(extension) && !target.has(feature) {
                target.names.push(feature.into());
            }
        }
        target
    }

    /// The same device with 32-bit pointers and `size_t`.
    #[must_use]
    pub fn with_32_bit_addresses(self) -> Target {
        Target { address_bits: 32, ..self }
    }

    /// The same device in either byte order, which shows in macros and in `as_type` between vectors of different lengths.
    #[must_use]
    pub fn with_big_endian(self, is_big_endian: bool) -> Target {
        Target { is_big_endian, ..self }
    }

    /// The same device with no `double`, so that a literal such as `0.5` is a `float`.
    #[must_use]
    pub fn without_doubles(mut self) -> Target {
        self.names.retain(|name| !name.contains("fp64"));
        self
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}
