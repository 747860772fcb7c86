// Conversions that lose precision, with each rounding mode.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n
#define ROUNDINGS(FROM, TO)                                                         \
    kernel void FROM##_to_##TO(global const FROM *in, global TO *out) {             \
        size_t i = get_global_id(0), n = get_global_size(0);                        \
        FROM x = in[i];                                                             \
        out += i;                                                                   \
        PUT(convert_##TO(x)), PUT(convert_##TO##_rtz(x));                           \
        PUT(convert_##TO##_rtp(x)), PUT(convert_##TO##_rtn(x));                     \
    }

ROUNDINGS(int, float)
ROUNDINGS(uint2, float2)
ROUNDINGS(long, float)
ROUNDINGS(ulong, float)
ROUNDINGS(ulong, double)
ROUNDINGS(double, float)
