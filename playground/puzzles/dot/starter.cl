#define GROUP 32

kernel void dot_product(global const float *a,
                        global const float *b,
                        global float *out, int n) {
    if (get_local_id(0) == 0) {
        float sum = 0;
        for (int i = 0; i < n; i++)
            sum += a[i] * b[i];
        out[0] = sum;
    }
}
