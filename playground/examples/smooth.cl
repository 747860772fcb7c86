// Each number becomes the mean of those within `radius` of it.
kernel void smooth(global const float *signal, global float *mean, int n, int radius) {
    int i = get_global_id(0);
    int first = max(i - radius, 0), last = min(i + radius, n - 1);
    float sum = 0.0f;
    for (int j = first; j <= last; j++)
        sum += signal[j];
    mean[i] = sum / (last - first + 1);
}
