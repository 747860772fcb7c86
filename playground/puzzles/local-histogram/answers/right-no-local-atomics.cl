#define GROUP 64
#define BINS 16

kernel void histogram(global const int *values,
                      global int *bins, int n) {
    local int seen[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    seen[l] = i < n ? values[i] : -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int count = 0;
    for (int k = 0; k < GROUP && l < BINS; k++)
        count += seen[k] == l;
    if (count > 0)
        atomic_add(bins + l, count);
}
