kernel void rebase(global const float *a,
                   global const float *levels,
                   global float *out) {
    size_t g = get_group_id(0), start = g * get_local_size(0);
    float shift = levels[g] - a[start];
    out[start + get_local_id(0)] = shift + a[start + get_local_id(0)];
}
