kernel void rebase(global const float *a,
                   global const float *levels,
                   global float *out) {
    int i = get_global_id(0);
    out[i] = a[i];
}
