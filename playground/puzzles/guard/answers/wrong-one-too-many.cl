// Fails with: past the end
kernel void rise(global const float *a, global float *out,
                 int n) {
    int i = get_global_id(0);
    if (i < n)
        out[i] = a[i + 1] - a[i];
}
