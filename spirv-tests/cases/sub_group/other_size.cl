// A kernel that was written for sub-groups of a size that no device has.
__attribute__((intel_reqd_sub_group_size(24))) kernel void other_size(global int *out) { *out = 1; }
