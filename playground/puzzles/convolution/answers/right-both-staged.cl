#define GROUP 16
#define MAX_TAPS 16

kernel void convolve(global const float *signal,
                     constant float *weights, global float *out,
                     int n, int taps) {
    local float window[MAX_TAPS + GROUP], filter[MAX_TAPS];
    int i = get_global_id(0), l = get_local_id(0);
    if (l < taps)
        filter[taps - 1 - l] = weights[l];
    for (int k = l; k < GROUP + taps - 1; k += GROUP) {
        int from = i - l - (taps - 1) + k;
        window[k] = from >= 0 && from < n ? signal[from] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < taps; k++)
        sum = mad(filter[k], window[l + k], sum);
    out[i] = sum;
}
