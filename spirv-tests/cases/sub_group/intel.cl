// cl-std: CL2.0
// spirv-ext: SPV_INTEL_subgroups
// Intel's shuffles and block accesses.
#define BUILT_IN __attribute__((overloadable, convergent))
uint2 BUILT_IN intel_sub_group_block_read2(const global uint *);
void BUILT_IN intel_sub_group_block_write4(global uint *, uint4);
uint BUILT_IN intel_sub_group_shuffle(uint, uint);
uint BUILT_IN intel_sub_group_shuffle_xor(uint, uint);
uint BUILT_IN intel_sub_group_shuffle_down(uint, uint, uint);
uint BUILT_IN intel_sub_group_shuffle_up(uint, uint, uint);

__attribute__((intel_reqd_sub_group_size(16))) kernel void intel(global const uint *in, global uint *out) {
    size_t first = get_global_id(0) / 16 * 16;
    uint2 x = intel_sub_group_block_read2(in + 2 * first);
    uint4 moved = (uint4)(intel_sub_group_shuffle(x.s0, x.s1 % 16), intel_sub_group_shuffle_xor(x.s1, 6),
                          intel_sub_group_shuffle_down(x.s0, x.s1, 5), intel_sub_group_shuffle_up(x.s0, x.s1, 5));
    intel_sub_group_block_write4(out + 4 * first, moved);
}
