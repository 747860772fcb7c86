kernel void add(global const int *a, global const int *b, global int *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

kernel void collatz(global const int *start, global const int *unused, global int *steps) {
    size_t i = get_global_id(0);
    int count = 0;
    for (int n = start[i]; n != 1; count++) n = n % 2 ? 3 * n + 1 : n / 2;
    steps[i] = count;
}

kernel void prefix_sum(global const int *a, global const int *unused, global int *sums) {
    local int partial[64];
    size_t me = get_local_id(0);
    partial[me] = a[me];
    for (size_t distance = 1; distance < get_local_size(0); distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = me >= distance ? partial[me - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        partial[me] += before;
    }
    sums[me] = partial[me];
}

kernel void hypotenuse(global const int *a, global const int *b, global int *c) {
    size_t i = get_global_id(0);
    c[i] = (int)sqrt((float)a[i] * a[i] + (float)b[i] * b[i]);
}

kernel void divide(global const int *a, global const int *b, global int *quotient) {
    size_t i = get_global_id(0);
    quotient[i] = a[i] / b[i];
}

kernel void count(global const int *bin, global const int *weight, global int *bins) {
    size_t i = get_global_id(0);
    atomic_add(&bins[bin[i]], weight[i]);
}
