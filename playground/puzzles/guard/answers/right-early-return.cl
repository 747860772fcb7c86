kernel void rise(global const float *a, global float *out,
                 int n) {
    size_t end = get_global_id(0);
    if (end == 0 || end >= n)
        return;
    out[end - 1] = a[end] - a[end - 1];
}
