// Divisors that invite a multiplication or a shift in place of the division.
#define PUT(value) *out = (value), out += n

kernel void by_uniform(global const int *left, global const int *right, global int *out, int divisor) {
    size_t i = get_global_id(0), n = get_global_size(0);
    out += i;
    PUT(left[i] / divisor);
    PUT(right[i] % divisor);
    PUT((uint)left[i] / divisor);
    PUT((uint)right[i] % divisor);
}

kernel void by_constant(global const int *left, global const int *right, global int *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    int a = left[i], b = right[i];
    out += i;
    PUT(a / 8), PUT(b % 8), PUT(a / -7), PUT(b % 3), PUT(a / INT_MIN);
    PUT((uint)a / 7), PUT((uint)b % 16), PUT((uint)a / 0x80000001u), PUT((long)a * b / 1000003 >> 11);
}
