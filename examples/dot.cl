kernel void multiply(global const float *a, global const float *b, global float *products) {
    size_t i = get_global_id(0);
    products[i] = a[i] * b[i];
}

// Each work-group adds up its share of the terms, halving them in local memory. Its size must be a power of two.
kernel void sum(global const float *terms, global float *sums, local float *scratch) {
    size_t me = get_local_id(0);
    scratch[me] = terms[get_global_id(0)];
    for (size_t left = get_local_size(0) / 2; left > 0; left /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < left)
            scratch[me] += scratch[me + left];
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}
