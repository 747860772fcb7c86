// The correctly rounded operations, on zeros, infinities, NaNs and subnormals.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PUT(value) *out = (value), out += n
#define ARITHMETIC(T)                                                                  \
    kernel void on_##T(global const T *left, global const T *right, global T *out) {   \
        size_t i = get_global_id(0), n = get_global_size(0);                           \
        T a = left[i], b = right[i];                                                   \
        out += i;                                                                      \
        PUT(a + b), PUT(a - b), PUT(a * b), PUT(a / b), PUT(-a), PUT(sqrt(fabs(b)));   \
        PUT(fmod(a, b)), PUT(a * b - a);                                               \
    }

ARITHMETIC(float)
ARITHMETIC(double)
