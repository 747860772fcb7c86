float strided_dot(global const float *x, global const float *y,
                  int stride, int count) {
    double total = 0;
    while (count--)
        total += x[count] * y[count * stride];
    return total;
}

kernel void multiply(global const float *a,
                     global const float *b, global float *c,
                     int m, int k, int n) {
    int column = get_global_id(0), row = get_global_id(1);
    if (row < m && column < n)
        c[column + n * row] = strided_dot(a + row * k, b + column, n, k);
}
