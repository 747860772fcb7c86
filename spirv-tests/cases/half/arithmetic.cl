// Arithmetic in half precision, which rounds after every operation however the values are held.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#define PUT(value) *out = (value), out += n

kernel void operators(global const half2 *left, global const half2 *right, global half2 *out, half bias) {
    size_t i = get_global_id(0), n = get_global_size(0);
    half2 a = left[i], b = right[i];
    out += i;
    PUT(a + b), PUT(a * b), PUT(a / b), PUT(-a), PUT(a + bias - bias), PUT(a * b - a), PUT(sqrt(fabs(b)));
    PUT(floor(a)), PUT(convert_half2((a < b) + (short)2 * isnormal(a) + (short)4 * isinf(b))), PUT(nextafter(a, b));
}

kernel void fused(global const half *in, global half *out) {
    size_t i = get_global_id(0);
    out[i] = fma(in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

kernel void conversions(global const double *reals, global const int *whole, global half *out, global short *back) {
    size_t i = get_global_id(0), n = get_global_size(0);
    half nearest = reals[i];
    out += i;
    PUT(nearest), PUT(convert_half_rtz((float)reals[i])), PUT(whole[i]), PUT(convert_half_rtp(whole[i]));
    back[i] = convert_short_sat_rte(nearest);
}

kernel void maths(global const half *in, global half *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    half x = in[i];
    out += i;
    PUT(exp(x)), PUT(log(x)), PUT(sin(x)), PUT(rsqrt(x)), PUT(hypot(x, (half)300));
}
