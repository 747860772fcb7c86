// cl-std: CL2.0
// What every work-item of a sub-group does together.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define PUT(value) *out = (value), out += n
#define ITEMS (get_global_size(0) * get_global_size(1) * get_global_size(2))

kernel void ids(global int *out) {
    size_t n = ITEMS;
    out += get_global_linear_id();
    PUT(get_sub_group_id()), PUT(get_sub_group_local_id()), PUT(get_sub_group_size()), PUT(get_max_sub_group_size());
    PUT(get_num_sub_groups()), PUT(get_enqueued_num_sub_groups());
    PUT(get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2));
}

kernel void integers(global const int *in, global int *out) {
    size_t i = get_global_id(0), n = ITEMS;
    int x = in[i];
    out += i;
    PUT(sub_group_reduce_add(x)), PUT(sub_group_reduce_min(x)), PUT(sub_group_reduce_max((uint)x));
    PUT(sub_group_scan_inclusive_add((long)x << 31) >> 31), PUT(sub_group_scan_exclusive_max(x));
    PUT(sub_group_scan_exclusive_add(1)), PUT(!!sub_group_all(x > -90)), PUT(!!sub_group_any(x > 90));
    PUT(sub_group_broadcast(x, get_sub_group_size() - 1));
}

// Sums whose bits depend on the order of their terms.
kernel void sums(global const float *in, global float *out) {
    size_t i = get_global_id(0), n = ITEMS;
    out += i;
    PUT(sub_group_scan_inclusive_add(in[i])), PUT(work_group_reduce_add(in[i]));
}

// Each sub-group goes round a different number of times, passing values on through local memory.
kernel void relay(global int *out) {
    local int cells[37];
    uint me = get_local_id(0), lane = get_sub_group_local_id();
    int x = get_global_id(0);
    for (uint turn = 0; turn <= get_sub_group_id(); turn++) {
        cells[me] = x;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        x = cells[me - lane + (lane + 1) % get_sub_group_size()];
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = x;
}

// Each sub-group waits for the one after it, which only works if they make progress independently.
kernel void last_goes_first(global int *out) {
    local atomic_uint finished;
    atomic_store(&finished, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint after = get_num_sub_groups() - 1 - get_sub_group_id(), ticket = 0;
    if (get_sub_group_local_id() == 0) {
        while (atomic_load(&finished) != after) {}
        ticket = atomic_fetch_add(&finished, 1);
    }
    out[get_global_id(0)] = 100 * sub_group_broadcast(ticket, 0) + work_group_scan_exclusive_add(1);
}

kernel void stray(global int *out) {
    if (get_sub_group_id() == 1 && get_sub_group_local_id() == 2 && get_group_id(0) == 1) out[1] = 0;
}
