// Rewrites that hold for real numbers and must not be made for floating-point ones.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PUT(value) *out = (value), out += n

kernel void identities(global const float *in, global float *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float x = in[i];
    out += i;
    PUT(x + 0.0f), PUT(0.0f - x), PUT(x * 0.0f), PUT(x - x), PUT(x / x), PUT(x / 3.0f);
    PUT(x + 1e8f - 1e8f), PUT(x * 1e30f * 1e-30f), PUT(x == x), PUT(x < 1.0f ? x : 1.0f), PUT((float)(x * 0.1));
}

#define FUSED(T)                                                            \
    kernel void fused_##T(global const T *in, global T *once, global T *twice) {   \
        size_t i = get_global_id(0);                                        \
        T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];              \
        once[i] = fma(a, b, c);                                             \
        twice[i] = mad(a, b, c);                                            \
    }

FUSED(float)
FUSED(double)
