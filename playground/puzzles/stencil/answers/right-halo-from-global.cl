#define GROUP 16
#define RADIUS 2

float element(global const float *a, int i, int n) { return i >= 0 && i < n ? a[i] : 0; }

kernel void five_points(global const float *a,
                        global float *out, int n) {
    local float middle[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    middle[l] = element(a, i, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i >= n)
        return;
    float sum = a[i];
    for (int d = RADIUS; d > 0; d--) {
        sum += l + d < GROUP ? middle[l + d] : element(a, i + d, n);
        sum += l - d >= 0 ? middle[l - d] : element(a, i - d, n);
    }
    out[i] = sum;
}
