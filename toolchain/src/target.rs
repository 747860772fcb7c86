//! The device that source is compiled for, and the macros that it earns.

use std::fmt::Write;

/// Macros that clang's default header defines for any SPIR target, whatever `-cl-ext` says.
const DEFINED_BY_HEADER: &str = "
    cl_arm_integer_dot_product_accumulate_int16 cl_arm_integer_dot_product_accumulate_int8
    cl_arm_integer_dot_product_accumulate_saturate_int8 cl_arm_integer_dot_product_int8 cl_ext_float_atomics
    cl_khr_depth_images cl_khr_extended_bit_ops cl_khr_integer_dot_product cl_khr_kernel_clock cl_khr_subgroup_ballot
    cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic
    cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
    __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_all_devices
    __opencl_c_atomic_scope_device __opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_global_atomic_load_store
    __opencl_c_ext_fp16_global_atomic_min_max __opencl_c_ext_fp16_local_atomic_add
    __opencl_c_ext_fp16_local_atomic_load_store __opencl_c_ext_fp16_local_atomic_min_max
    __opencl_c_ext_fp32_global_atomic_add __opencl_c_ext_fp32_global_atomic_min_max
    __opencl_c_ext_fp32_local_atomic_add __opencl_c_ext_fp32_local_atomic_min_max __opencl_c_ext_fp64_global_atomic_add
    __opencl_c_ext_fp64_global_atomic_min_max __opencl_c_ext_fp64_local_atomic_add
    __opencl_c_ext_fp64_local_atomic_min_max __opencl_c_ext_image_raw10_raw12 __opencl_c_ext_image_unorm_int_2_101010
    __opencl_c_ext_image_unsigned_10x6_12x4_14x2 __opencl_c_integer_dot_product_input_4x8bit
    __opencl_c_integer_dot_product_input_4x8bit_packed __opencl_c_kernel_clock_scope_device
    __opencl_c_kernel_clock_scope_sub_group __opencl_c_kernel_clock_scope_work_group __opencl_c_read_write_images
    __opencl_c_work_group_collective_functions";

/// What a kernel may assume about the device.
#[derive(Clone, Debug)]
pub struct Target {
    names: Vec<String>,
    pub(crate) address_bits: u32,
}

impl Target {
    /// A 64-bit OpenCL 3.0 device with these extensions (`cl_khr_fp64`) and features (`__opencl_c_images`).
    pub fn new(extensions_and_features: impl IntoIterator<Item = impl Into<String>>) -> Target {
        let mut target =
            Target { names: extensions_and_features.into_iter().map(Into::into).collect(), address_bits: 64 };
        // clang refuses OpenCL C 3.0 unless each of these extensions comes with its features.
        for (extension, feature) in [
            ("cl_khr_fp64", "__opencl_c_fp64"),
            ("cl_khr_3d_image_writes", "__opencl_c_3d_image_writes"),
            ("cl_khr_3d_image_writes", "__opencl_c_images"),
        ] {
            if target.has(extension) && !target.has(feature) {
                target.names.push(feature.to_owned());
            }
        }
        target
    }

    /// The same device with 32-bit pointers and `size_t`.
    #[must_use]
    pub fn with_32_bit_addresses(self) -> Target {
        Target { address_bits: 32, ..self }
    }

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// The front-end argument that turns on the device's extensions and no others.
    pub(crate) fn extension_argument(&self) -> String {
        self.names.iter().fold("-cl-ext=-all".to_owned(), |list, name| list + ",+" + name)
    }

    /// A header, read after clang's own, that leaves exactly the device's macros defined.
    pub(crate) fn prelude(&self) -> String {
        let mut text =
            "#pragma clang system_header\n#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 300\n".to_owned();
        for name in DEFINED_BY_HEADER.split_whitespace().filter(|name| !self.has(name)) {
            _ = writeln!(text, "#undef {name}");
        }
        if !self.has("__opencl_c_images") {
            text += "#undef __IMAGE_SUPPORT__\n";
        }
        for name in &self.names {
            let since = if name.starts_with("__opencl_c_") { 300 } else { 100 };
            _ = writeln!(text, "#if __OPENCL_C_VERSION__ >= {since} && !defined({name})\n#define {name} 1\n#endif");
        }
        if self.has("__opencl_c_integer_dot_product_input_4x8bit_packed") {
            text += &packed_dot_products();
        }
        if self.has("cl_intel_subgroups") {
            text += include_str!("intel_subgroups.h");
        }
        // Without the optimiser clang emits no body for a C99 inline definition, which kernels commonly rely on.
        for keyword in ["inline", "__inline"] {
            _ = writeln!(
                text,
                "#ifndef {keyword}\n#define {keyword} __inline__ __attribute__((__always_inline__))\n#endif"
            );
        }
        text
    }
}

/// llvm-spirv 15 translates the dot products of vectors, but leaves those of packed integers as undefined functions.
fn packed_dot_products() -> String {
    let forms = [
        ("uu_uint", "uchar", "uchar"),
        ("ss_int", "char", "char"),
        ("us_int", "uchar", "char"),
        ("su_int", "char", "uchar"),
    ];
    let definitions = forms.map(|(form, a, b)| {
        let vectors = format!("as_{a}4((uint)(a)), as_{b}4((uint)(b))");
        let sum = &form[3..];
        format!(
            "#define dot_4x8packed_{form}(a, b) dot({vectors})\n\
             #define dot_acc_sat_4x8packed_{form}(a, b, sum) dot_acc_sat({vectors}, ({sum})(sum))\n"
        )
    });
    format!("#ifdef __opencl_c_integer_dot_product_input_4x8bit_packed\n{}#endif\n", definitions.concat())
}
