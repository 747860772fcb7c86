#define GROUP 16
#define RADIUS 2

kernel void five_points(global const float *a,
                        global float *out, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (int k = i - RADIUS; k <= i + RADIUS; k++)
        if (k >= 0 && k < n)
            sum += a[k];
    out[i] = sum;
}
