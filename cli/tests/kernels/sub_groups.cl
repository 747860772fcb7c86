// cl-std: CL2.0
// spirv-version: 1.3
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void describe(global uint8 *out) {
    uint i = get_global_id(0);
    out[i] = (uint8)(get_max_sub_group_size(), get_sub_group_id(), get_sub_group_local_id(), get_sub_group_size(),
                     sub_group_reduce_add(i), sub_group_scan_inclusive_add(i), sub_group_broadcast(i, 0),
                     sub_group_ballot(i % 2).x);
}
