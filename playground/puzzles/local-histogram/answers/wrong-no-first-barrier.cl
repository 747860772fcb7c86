// Fails with: race
#define GROUP 64
#define BINS 16

kernel void histogram(global const int *values,
                      global int *bins, int n) {
    local int counts[BINS];
    int i = get_global_id(0), l = get_local_id(0);
    if (l < BINS)
        counts[l] = 0;
    if (i < n)
        atomic_inc(&counts[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < BINS)
        atomic_add(&bins[l], counts[l]);
}
