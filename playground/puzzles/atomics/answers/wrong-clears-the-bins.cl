// Fails with: race
kernel void histogram(global const int *values,
                      global int *bins, int n) {
    int i = get_global_id(0);
    if (i < 16)
        bins[i] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        atomic_inc(&bins[values[i]]);
}
