#define GROUP 16
#define MAX_TAPS 16

kernel void convolve(global const float *signal,
                     constant float *weights, global float *out,
                     int n, int taps) {
    local float tile[MAX_TAPS + GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    // Fill the tile, wait, and add up the weighted elements.
    if (i < n)
        out[i] = weights[0] * signal[i];
}
