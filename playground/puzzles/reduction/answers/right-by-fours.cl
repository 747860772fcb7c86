#define GROUP 128

kernel void sum_blocks(global const float *a,
                       global float *sums, int n) {
    local float partial[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    partial[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int left = GROUP / 4; left >= 2; left /= 4) {
        for (int k = 1; k < 4 && l < left; k++)
            partial[l] += partial[l + k * left];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        sums[get_group_id(0)] = partial[0] + partial[1];
}
