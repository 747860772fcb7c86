//! Every built-in function, in sections by what the language must have for them.

mod groups;
mod memory;
mod numbers;
mod sets;

use self::{groups::*, memory::*, numbers::*};
use super::row::{Need, Row};

const fn need(version: u32, names: &'static [&'static str]) -> Need {
    Need { version, names }
}

pub static SECTIONS: &[(Need, &[Row])] = &[
    (need(100, &[]), WORK_ITEMS),
    (need(100, &[]), MATHS),
    (need(100, &[]), INTEGERS),
    (need(100, &[]), VECTORS),
    (need(100, &[]), MEMORY),
    (need(100, &[]), GNU),
    (need(200, &[]), NUMBERS_SINCE_2_0),
    (need(200, &[]), WORK_ITEMS_SINCE_2_0),
    (need(200, &[]), MEMORY_SINCE_2_0),
    (need(100, &["cl_khr_int64_base_atomics"]), LONG_ATOMICS),
    (need(200, &["cl_ext_float_atomics"]), FLOAT_ATOMICS),
    (need(200, &["__opencl_c_generic_address_space"]), GENERIC),
    (need(100, &["__opencl_c_images"]), IMAGES),
    (need(100, &["__opencl_c_images", "cl_khr_depth_images"]), DEPTH_IMAGES),
    (need(100, &["__opencl_c_images", "cl_khr_fp16"]), HALF_IMAGES),
    (need(100, &["cl_khr_extended_bit_ops"]), BIT_FIELDS),
    (need(100, &["cl_khr_integer_dot_product"]), DOT_PRODUCTS),
    (need(200, &["__opencl_c_work_group_collective_functions"]), WORK_GROUPS),
    (need(200, &["cl_khr_work_group_uniform_arithmetic"]), UNIFORM_ARITHMETIC),
    (need(100, &["cl_khr_subgroups"]), SUB_GROUPS),
    (need(100, &["cl_khr_subgroup_extended_types"]), EXTENDED_TYPES),
    (need(100, &["cl_khr_subgroup_non_uniform_vote"]), VOTES),
    (need(100, &["cl_khr_subgroup_ballot"]), BALLOTS),
    (need(100, &["cl_khr_subgroup_non_uniform_arithmetic"]), NON_UNIFORM_ARITHMETIC),
    (need(100, &["cl_khr_subgroup_clustered_reduce"]), CLUSTERS),
    (need(100, &["cl_khr_subgroup_shuffle"]), SHUFFLES),
    (need(100, &["cl_khr_subgroup_shuffle_relative"]), RELATIVE_SHUFFLES),
    (need(100, &["cl_khr_subgroup_rotate"]), ROTATIONS),
    (need(100, &["cl_intel_subgroups"]), INTEL),
];
