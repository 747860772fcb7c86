kernel void rise(global const float *a, global float *out,
                 int n) {
    int i = get_global_id(0);
    out[i] = a[i + 1] - a[i];
}
