#define GROUP 32

kernel void dot_product(global const float *a,
                        global const float *b,
                        global float *out, int n) {
    local float partial[GROUP];
    int l = get_local_id(0);
    float sum = 0;
    for (int i = l; i < n; i += GROUP)
        sum += a[i] * b[i];
    partial[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0) {
        float total = 0;
        for (int k = 0; k < GROUP; k++)
            total += partial[k];
        out[0] = total;
    }
}
