#define GROUP 128

kernel void running_sums(global const int *a, global int *out,
                         int n) {
    local int sums[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    sums[l] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int total = 0;
    for (int k = 0; k <= l; k++)
        total += sums[k];
    if (i < n)
        out[i] = total;
}
