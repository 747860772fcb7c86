// Fails with: global-bytes
kernel void histogram(global const int *values,
                      global int *bins, int n) {
    int bin = get_global_id(0);
    for (int i = 0; i < n && bin < 16; i++)
        bins[bin] += values[i] == bin;
}
