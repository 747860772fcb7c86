// Fails with: bytes-fetched
kernel void square(global const float *a, global float *out,
                   int n) {
    for (int i = 0; i < n && get_global_id(0) == 0; i++)
        out[i] = a[i] * a[i];
}
