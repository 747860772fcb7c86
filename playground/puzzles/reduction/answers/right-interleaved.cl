#define GROUP 128

kernel void sum_blocks(global const float *a,
                       global float *sums, int n) {
    local float partial[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    partial[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 1; gap < GROUP; gap *= 2) {
        if (l % (2 * gap) == 0)
            partial[l] = partial[l] + partial[l + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        sums[get_group_id(0)] = partial[0];
}
