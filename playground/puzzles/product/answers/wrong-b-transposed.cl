// Fails with: is not as expected
kernel void multiply(global const float *a,
                     global const float *b, global float *c,
                     int m, int k, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[column * k + i];
    c[row * n + column] = sum;
}
