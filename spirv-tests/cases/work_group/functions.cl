// cl-std: CL2.0
// The work-group functions. Scans follow the linear local id.
#define PUT(value) *out = (value), out += n

kernel void integers(global const int *in, global int *out) {
    size_t i = get_global_linear_id(), n = get_global_size(0) * get_global_size(1);
    int x = in[i];
    out += i;
    PUT(work_group_reduce_add(x)), PUT(work_group_reduce_min(x)), PUT(work_group_reduce_max((uint)x));
    PUT(work_group_scan_inclusive_add(x)), PUT(work_group_scan_exclusive_max(x));
    PUT(work_group_scan_exclusive_min((uint)x)), PUT(work_group_scan_exclusive_add(1));
    PUT(!!work_group_all(x > -90)), PUT(!!work_group_any(x > 90));
    PUT(work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) / 2));
}

// The number of turns comes out of a reduction, and differs between groups.
kernel void in_a_loop(global const float *in, global float *reals, global long *wide) {
    size_t i = get_global_id(0);
    float x = in[i];
    while (work_group_reduce_max(x) > 8) x = x / 2 + work_group_broadcast(1.0f, get_group_id(0) % 3);
    reals[i] = work_group_scan_exclusive_min(x);
    wide[i] = work_group_scan_inclusive_add((long)i << 31);
}
