kernel void multiply(global const float *a,
                     global const float *b, global float *c,
                     int m, int k, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (row >= m || column >= n)
        return;
    float sum = 0;
    // Add up this row of a times this column of b.
    c[row * n + column] = sum;
}
