#define GROUP 32

kernel void dot_product(global const float *a,
                        global const float *b,
                        global float *out, int n) {
    local float sums[GROUP];
    int me = get_local_id(0), each = (n + GROUP - 1) / GROUP;
    sums[me] = 0;
    for (int i = min(n, (me + 1) * each) - 1; i >= me * each; i--)
        sums[me] = fma(a[i], b[i], sums[me]);
    for (int gap = 1; gap < GROUP; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * gap) == 0)
            sums[me] += sums[me + gap];
    }
    if (me == 0)
        *out = sums[0];
}
