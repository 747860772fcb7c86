// Bit casts that regroup components, which put the lowest bits first on every host.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n

kernel void bit_casts(global const ulong *in, global ulong *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    ulong x = in[i];
    out += i;
    PUT(as_uint2(x).y), PUT(as_char8(x).s5), PUT(as_ulong(as_ushort4(x).wzyx));
    PUT(as_ulong(as_uchar8(x) + (uchar8)(0x90))), PUT(as_ulong(as_short4(as_int2(x) >> 4) >> (short)4));
    PUT(as_uint(as_uchar4((uint)x).yzwx)), PUT(as_ulong(-as_double(x))), PUT(as_ulong(fabs(as_float2(x))));
    PUT(as_ulong2(as_uchar16((ulong2)(x, ~x)).s13579bdf02468ace).y);
}
