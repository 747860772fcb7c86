// Fails with: active-share
#define GROUP 128

kernel void running_sums(global const int *a, global int *out,
                         int n) {
    local int sums[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    sums[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 1; k < GROUP && l == 0; k++)
        sums[k] += sums[k - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = sums[l];
}
