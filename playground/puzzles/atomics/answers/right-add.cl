kernel void histogram(global const int *values,
                      global int *bins, int n) {
    if (get_global_id(0) >= n)
        return;
    atomic_add(bins + values[get_global_id(0)], 1);
}
