// Fails with: global-bytes
#define GROUP 16
#define MAX_TAPS 16

kernel void convolve(global const float *signal,
                     constant float *weights, global float *out,
                     int n, int taps) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < taps && k <= i; k++)
        sum += weights[k] * signal[i - k];
    out[i] = sum;
}
