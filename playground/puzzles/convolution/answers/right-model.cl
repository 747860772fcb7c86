#define GROUP 16
#define MAX_TAPS 16

kernel void convolve(global const float *signal,
                     constant float *weights, global float *out,
                     int n, int taps) {
    local float tile[MAX_TAPS + GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    tile[l] = i >= MAX_TAPS ? signal[i - MAX_TAPS] : 0;
    tile[MAX_TAPS + l] = i < n ? signal[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < taps; k++)
        sum += weights[k] * tile[MAX_TAPS + l - k];
    if (i < n)
        out[i] = sum;
}
