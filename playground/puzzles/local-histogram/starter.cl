#define GROUP 64
#define BINS 16

kernel void histogram(global const int *values,
                      global int *bins, int n) {
    int i = get_global_id(0);
    if (i < n)
        atomic_inc(&bins[values[i]]);
}
