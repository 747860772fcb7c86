kernel void square(global const float *a, global float *out,
                   int n) {
    int each = (n + get_global_size(0) - 1) / get_global_size(0);
    int first = get_global_id(0) * each;
    for (int i = first; i < first + each && i < n; i++)
        out[i] = a[i] * a[i];
}
