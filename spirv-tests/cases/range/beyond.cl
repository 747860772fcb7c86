// cl-std: CL2.0
// The work-item functions, asked about dimensions that there are not.
kernel void beyond(global const uint *dimensions, global uint *out) {
    uint d = dimensions[get_global_linear_id()];
    out += 2 * get_global_linear_id();
    out[0] = get_global_size(d) + 10 * get_local_size(d) + 100 * get_enqueued_local_size(d) + 1000 * get_num_groups(d);
    out[1] = get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d);
}
