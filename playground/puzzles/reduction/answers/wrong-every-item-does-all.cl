// Fails with: local-accesses
#define GROUP 128

kernel void sum_blocks(global const float *a,
                       global float *sums, int n) {
    local float partial[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    partial[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < GROUP; k++)
        sum += partial[k];
    if (l == 0)
        sums[get_group_id(0)] = sum;
}
