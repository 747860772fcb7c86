// Fails with: race
kernel void square(global const float *a, global float *out,
                   int n) {
    for (int i = get_global_id(0); i < n; i += 32)
        out[i] = a[i] * a[i];
}
