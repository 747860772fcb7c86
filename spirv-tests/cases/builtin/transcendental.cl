// Each maths built-in once, to show that it is wired to the right function. The groups share a bound on their error.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n
#define TRANSCENDENTAL(T)                                                                                     \
    kernel void on_##T(global const T *in, global T *four, global T *six, global T *sixteen) {                \
        size_t i = get_global_id(0), n = get_global_size(0);                                                  \
        T x = in[i], y = in[i + n];                                                                           \
        global T *out = four + i;                                                                             \
        PUT(exp(y)), PUT(exp2(y)), PUT(exp10(y)), PUT(expm1(y)), PUT(log(x)), PUT(log2(x)), PUT(log10(x));    \
        PUT(log1p(x)), PUT(sin(y)), PUT(cos(y)), PUT(sinpi(y)), PUT(cospi(y)), PUT(asin(x)), PUT(acos(x));    \
        PUT(sinh(y)), PUT(cosh(y)), PUT(asinh(y)), PUT(cbrt(y)), PUT(rsqrt(x));                               \
        out = six + i;                                                                                        \
        PUT(tan(y)), PUT(atan(y)), PUT(atan2(x, y)), PUT(atan2pi(x, y)), PUT(tanh(y)), PUT(atanh(x));         \
        out = sixteen + i;                                                                                    \
        PUT(pow(x, y)), PUT(powr(x, y)), PUT(pown(y, (int)i - 4)), PUT(rootn(x, (int)i + 1));                 \
        PUT(erf(y)), PUT(erfc(x)), PUT(tgamma(x));                                                            \
    }

TRANSCENDENTAL(float)
TRANSCENDENTAL(double)

// Lanes that need the slow path lie among lanes that do not.
kernel void hard_arguments(global const float *in, global float *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float x = in[i], cosine;
    out += i;
    PUT(sin(x)), PUT(exp(x)), PUT(log(x));
    if (i % 5) PUT(sincos(x, &cosine)), PUT(cosine);
}
