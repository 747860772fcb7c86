// Maths built-ins that have one right answer.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n
#define EXACT(T)                                                                                       \
    kernel void on_##T(global const T *left, global const T *right, global T *out) {                   \
        size_t i = get_global_id(0), n = get_global_size(0);                                           \
        T a = left[i], b = right[i];                                                                   \
        out += i;                                                                                      \
        PUT(floor(a)), PUT(ceil(a)), PUT(trunc(a)), PUT(rint(a)), PUT(round(a)), PUT(copysign(a, b));  \
        PUT(fmin(a, b)), PUT(fmax(a, b)), PUT(fdim(a, b)), PUT(maxmag(a, b)), PUT(nextafter(a, b));    \
        PUT(remainder(a, b)), PUT(ldexp(a, (int)i - 9)), PUT(logb(a));                                 \
    }

EXACT(float)
EXACT(double)

// A second result goes through a pointer, in each address space.
kernel void second_results(global const float2 *in, global float2 *out, global int2 *exponents, local float2 *shared) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float2 a = in[i], whole;
    int2 quotient;
    out += i;
    PUT(frexp(a, exponents + i));
    PUT(modf(a, &whole)), PUT(whole);
    PUT(fract(a, shared + i)), PUT(shared[i]);
    PUT(remquo(a, (float2)(0.75f), &quotient)), PUT(convert_float2(quotient % 8));
    PUT(convert_float2(ilogb(a))), PUT(ldexp(a, 3));
}
