//! The names of what the device offers beyond the core of OpenCL.

/// Each extension, and whether this build has it.
pub const EXTENSIONS: &[(&str, bool)] = &[
    ("cl_khr_byte_addressable_store", true),
    ("cl_khr_global_int32_base_atomics", true),
    ("cl_khr_global_int32_extended_atomics", true),
    ("cl_khr_local_int32_base_atomics", true),
    ("cl_khr_local_int32_extended_atomics", true),
    ("cl_khr_int64_base_atomics", true),
    ("cl_khr_int64_extended_atomics", true),
    ("cl_khr_expect_assume", true),
    ("cl_khr_extended_bit_ops", true),
    ("cl_khr_integer_dot_product", true),
    ("cl_khr_spirv_linkonce_odr", true),
    ("cl_khr_spirv_no_integer_wrap_decoration", true),
    ("cl_ext_float_atomics", true),
    ("cl_intel_subgroups", cfg!(all(feature = "collectives", feature = "images"))),
    ("cl_intel_spirv_subgroups", cfg!(all(feature = "collectives", feature = "images"))),
    ("cl_intel_required_subgroup_size", cfg!(feature = "collectives")),
    ("cl_khr_subgroups", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_ballot", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_clustered_reduce", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_extended_types", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_non_uniform_arithmetic", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_non_uniform_vote", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_rotate", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_shuffle", cfg!(feature = "collectives")),
    ("cl_khr_subgroup_shuffle_relative", cfg!(feature = "collectives")),
    ("cl_khr_work_group_uniform_arithmetic", cfg!(feature = "collectives")),
    ("cl_khr_3d_image_writes", cfg!(feature = "images")),
    ("cl_khr_depth_images", cfg!(feature = "images")),
    ("cl_khr_image2d_from_buffer", cfg!(feature = "images")),
    ("cl_khr_srgb_image_writes", cfg!(feature = "images")),
    ("cl_khr_fp16", cfg!(feature = "f16")),
    ("cl_khr_fp64", cfg!(feature = "f64")),
];

/// Each optional feature of OpenCL C 3.0, and whether this build has it.
pub const FEATURES: &[(&str, bool)] = &[
    ("__opencl_c_int64", true),
    ("__opencl_c_fp64", cfg!(feature = "f64")),
    ("__opencl_c_images", cfg!(feature = "images")),
    ("__opencl_c_3d_image_writes", cfg!(feature = "images")),
    ("__opencl_c_read_write_images", cfg!(feature = "images")),
    ("__opencl_c_atomic_order_acq_rel", true),
    ("__opencl_c_atomic_order_seq_cst", true),
    ("__opencl_c_atomic_scope_device", true),
    ("__opencl_c_atomic_scope_all_devices", true),
    ("__opencl_c_generic_address_space", true),
    ("__opencl_c_program_scope_global_variables", true),
    ("__opencl_c_work_group_collective_functions", cfg!(feature = "collectives")),
    ("__opencl_c_subgroups", cfg!(feature = "collectives")),
    ("__opencl_c_integer_dot_product_input_4x8bit", true),
    ("__opencl_c_integer_dot_product_input_4x8bit_packed", true),
    ("__opencl_c_ext_fp32_global_atomic_add", true),
    ("__opencl_c_ext_fp32_global_atomic_min_max", true),
    ("__opencl_c_ext_fp32_local_atomic_add", true),
    ("__opencl_c_ext_fp32_local_atomic_min_max", true),
    ("__opencl_c_ext_fp64_global_atomic_add", cfg!(feature = "f64")),
    ("__opencl_c_ext_fp64_global_atomic_min_max", cfg!(feature = "f64")),
    ("__opencl_c_ext_fp64_local_atomic_add", cfg!(feature = "f64")),
    ("__opencl_c_ext_fp64_local_atomic_min_max", cfg!(feature = "f64")),
];

pub fn present(names: &'static [(&'static str, bool)]) -> impl Iterator<Item = &'static str> {
    names.iter().filter(|(_, is_present)| *is_present).map(|&(name, _)| name)
}
