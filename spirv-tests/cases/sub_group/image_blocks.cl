// cl-std: CL2.0
// spirv-ext: SPV_INTEL_subgroups
// Intel's block accesses to images, within them and across their edges.
#define BUILT_IN __attribute__((overloadable, convergent))
uint4 BUILT_IN intel_sub_group_block_read4(read_only image2d_t, int2);
void BUILT_IN intel_sub_group_block_write2(write_only image2d_t, int2, uint2);

kernel void reads(read_only image2d_t image, global const int2 *at, global uint4 *out) {
    out[get_global_id(0)] = intel_sub_group_block_read4(image, at[get_global_id(0) / 16]);
}

kernel void writes(write_only image2d_t image, global const int2 *at, global const uint2 *input) {
    intel_sub_group_block_write2(image, at[get_global_id(0) / 16], input[get_global_id(0)]);
}
