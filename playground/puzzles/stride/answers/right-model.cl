kernel void square(global const float *a, global float *out,
                   int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = a[i] * a[i];
}
