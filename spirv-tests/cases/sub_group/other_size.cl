// A kernel that was written for sub-groups of another size.
__attribute__((intel_reqd_sub_group_size(8))) kernel void other_size(global int *out) { *out = 1; }
