// cl-std: CL2.0
// spirv-version: 1.3
// spirv-ext: SPV_KHR_subgroup_rotate
// Votes, ballots, shuffles and arithmetic among the work-items that take a branch.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define PUT(value) *out = (value), out += get_global_size(0)

kernel void ballots(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    out += get_global_id(0);
    if (x % 3 == 0) return;
    uint4 ballot = sub_group_ballot(x > 0);
    PUT(ballot.x + ballot.y + ballot.z + ballot.w), PUT(!!sub_group_elect()), PUT(sub_group_broadcast_first(x));
    PUT(!!sub_group_non_uniform_all(x % 3)), PUT(!!sub_group_non_uniform_any(x > 90));
    PUT(!!sub_group_non_uniform_all_equal(x / 90)), PUT(!!sub_group_inverse_ballot(ballot));
    PUT(!!sub_group_ballot_bit_extract(ballot, 2)), PUT(sub_group_ballot_bit_count(~ballot));
    PUT(sub_group_ballot_inclusive_scan(ballot)), PUT(sub_group_ballot_exclusive_scan(ballot));
    PUT(sub_group_ballot_find_lsb(~ballot)), PUT(sub_group_ballot_find_msb(~ballot));
    PUT(get_sub_group_eq_mask().x), PUT(get_sub_group_ge_mask().x), PUT(get_sub_group_gt_mask().x);
    PUT(get_sub_group_le_mask().x), PUT(get_sub_group_lt_mask().x);
}

kernel void arithmetic(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    out += get_global_id(0);
    if (x % 3 == 0) return;
    PUT(sub_group_non_uniform_reduce_add((char)x)), PUT(sub_group_non_uniform_scan_exclusive_mul(x));
    PUT(sub_group_non_uniform_scan_exclusive_min((char)x)), PUT(sub_group_non_uniform_scan_exclusive_and((ushort)x));
    PUT(sub_group_non_uniform_scan_inclusive_xor(x)), PUT(!!sub_group_non_uniform_reduce_logical_xor(x > 0));
    PUT(sub_group_non_uniform_reduce_max((half)x)), PUT(sub_group_clustered_reduce_add(x, 4));
}

// A work-item that is missing or has left gives zero.
kernel void shuffles(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    out += get_global_id(0);
    if (x % 3 == 0) return;
    PUT(sub_group_shuffle(x, x & 31)), PUT(sub_group_shuffle_xor((long)x << 32, 5) >> 32);
    PUT(sub_group_shuffle_up((float)x, 2)), PUT(sub_group_shuffle_down((short)x, 3));
    PUT(sub_group_non_uniform_broadcast((int2)(0, x), 1).y);
    PUT(sub_group_rotate(x, 3)), PUT(sub_group_clustered_rotate(x, 1, 4));
}

// Work-items leave the loop at different times.
kernel void stragglers(global const int *in, global int *out) {
    int total = 0;
    for (int turn = 0; turn < (in[get_global_id(0)] & 3); turn++) total += sub_group_non_uniform_reduce_add(1);
    out[get_global_id(0)] = 1000 * total + sub_group_non_uniform_reduce_add(1);
}
