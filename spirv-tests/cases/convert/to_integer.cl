// Floating-point to integer, with each rounding mode, at ties and at the ends of each range.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n
#define TO_INTEGER(T)                                                                                      \
    kernel void from_##T(global const T *in, global long *out) {                                           \
        size_t i = get_global_id(0), n = get_global_size(0);                                               \
        T x = in[i];                                                                                       \
        out += i;                                                                                          \
        PUT(convert_int_sat(x)), PUT(convert_int_sat_rte(x)), PUT(convert_int_sat_rtp(x));                 \
        PUT(convert_int_sat_rtn(x)), PUT(convert_uint_sat_rte(x)), PUT(convert_char_sat_rtn(x));           \
        PUT(convert_uchar_sat_rte(x)), PUT(convert_ushort_sat_rtp(x));                                     \
        PUT(convert_long_sat_rte(x)), PUT(convert_ulong_sat(x));                                           \
    }

TO_INTEGER(float)
TO_INTEGER(double)

kernel void casts(global const float *in, global long *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float x = in[i];
    out += i;
    PUT((int)x), PUT((uint)x), PUT((short)x), PUT((long)x), PUT((ulong)x);
}
