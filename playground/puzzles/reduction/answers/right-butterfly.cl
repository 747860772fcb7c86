#define GROUP 128

kernel void sum_blocks(global const float *a,
                       global float *sums, int n) {
    local float partial[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    partial[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int bit = 1; bit < GROUP; bit <<= 1) {
        float pair = partial[l] + partial[l ^ bit];
        barrier(CLK_LOCAL_MEM_FENCE);
        partial[l] = pair;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        sums[get_group_id(0)] = partial[0];
}
