// cl-std: CL2.0
// spirv-version: 1.3
// spirv-ext: SPV_KHR_subgroup_rotate
// Kernels of one module that require sub-groups of different sizes.
#define SIZED(size) __attribute__((intel_reqd_sub_group_size(size))) kernel void
#define PUT(value) *out = (value), out += get_global_size(0)
#define PUT_MASK(mask) PUT((mask).x), PUT((mask).y | (mask).z | (mask).w)

void lanes(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    uint size = get_max_sub_group_size();
    out += get_global_id(0);
    PUT(get_sub_group_local_id() + 100 * get_sub_group_size() + 10000 * get_sub_group_id() + 1000000 * get_num_sub_groups());
    PUT(sub_group_scan_inclusive_add((long)x << 31) >> 31), PUT(sub_group_broadcast(x, get_sub_group_size() - 1));
    if (x % 3 == 0) return;
    uint4 ballot = sub_group_ballot(x > 0);
    PUT_MASK(ballot), PUT_MASK(get_sub_group_gt_mask()), PUT_MASK(get_sub_group_lt_mask());
    PUT(sub_group_ballot_bit_count(~ballot) + 100 * sub_group_ballot_inclusive_scan(ballot));
    PUT(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) + 100 * sub_group_ballot_find_msb(get_sub_group_le_mask()));
    PUT(!!sub_group_inverse_ballot(ballot) + 2 * !!sub_group_ballot_bit_extract(ballot, size - 2) + 4 * !!sub_group_elect());
    PUT(sub_group_non_uniform_reduce_add(x)), PUT(sub_group_clustered_reduce_add(x, 8));
    PUT(sub_group_shuffle_xor(x, size / 2)), PUT(sub_group_shuffle_down(x, 5)), PUT(sub_group_rotate(x, 3));
}

SIZED(8) lanes_8(global const int *in, global int *out) { lanes(in, out); }
SIZED(32) lanes_32(global const int *in, global int *out) { lanes(in, out); }
SIZED(64) lanes_64(global const int *in, global int *out) { lanes(in, out); }

// Each sub-group waits for the one after it, and then turns its ids round by one through local memory.
void relay(global int *out, local int *cells, local atomic_uint *finished) {
    uint me = get_local_id(0), lane = get_sub_group_local_id(), turn = get_num_sub_groups() - 1 - get_sub_group_id();
    atomic_store(finished, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_load(finished) != turn) {}
    cells[me] = me;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1000 * sub_group_reduce_add(1) + cells[me - lane + (lane + 1) % get_sub_group_size()];
    if (lane == 0) atomic_store(finished, turn + 1);
}

#define RELAY(size) \
    SIZED(size) relay_##size(global int *out) { \
        local int cells[75]; \
        local atomic_uint finished; \
        relay(out, cells, &finished); \
    }
RELAY(1) RELAY(8) RELAY(64)
