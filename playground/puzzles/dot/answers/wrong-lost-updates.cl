// Fails with: data-race
#define GROUP 32

kernel void dot_product(global const float *a,
                        global const float *b,
                        global float *out, int n) {
    if (get_local_id(0) == 0)
        out[0] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = get_local_id(0); i < n; i += GROUP)
        out[0] += a[i] * b[i];
}
