// Comparisons and relational built-ins, a bit each. A true scalar is 1, and a true vector component is -1.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define BIT(at, test) ((test) & (1 << at))
#define RELATIONS(TRUE)                                                                                   \
    BIT(0, TRUE(a == b)) | BIT(1, TRUE(a != b)) | BIT(2, TRUE(a < b)) | BIT(3, TRUE(a >= b)) |            \
    BIT(4, TRUE(!(a > b))) | BIT(5, TRUE(!(a <= b))) | BIT(6, TRUE(islessgreater(a, b))) |                \
    BIT(7, TRUE(isordered(a, b))) | BIT(8, TRUE(isunordered(a, b))) | BIT(9, TRUE(isnotequal(a, b))) |    \
    BIT(10, TRUE(isnan(a))) | BIT(11, TRUE(isinf(a))) | BIT(12, TRUE(isfinite(a))) |                      \
    BIT(13, TRUE(isnormal(a))) | BIT(14, TRUE(signbit(a)))

kernel void on_float(global const float *left, global const float *right, global int *out) {
    size_t i = get_global_id(0);
    float a = left[i], b = right[i];
    out[i] = RELATIONS(-);
}

kernel void on_double2(global const double2 *left, global const double2 *right, global long2 *out) {
    size_t i = get_global_id(0);
    double2 a = left[i], b = right[i];
    out[i] = RELATIONS(+);
}

// A NaN takes the second arm of both branches, so neither test is the other's opposite.
kernel void branches(global const float *left, global const float *right, global int *out) {
    size_t i = get_global_id(0);
    if (left[i] < right[i]) out[i] += 1;
    else if (left[i] >= right[i]) out[i] *= 2;
}
