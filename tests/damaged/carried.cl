// Conversions whose results go round a loop. The modules beside this are as earlier releases made them, and are never
// made again: clang 15 at -O0, for two of them with a macro below defined, and llvm-spirv 15 with
// --spirv-mem2reg.
kernel void carried(global int *out, global float *f, int count) {
    short mix = 0;
    int near = 0;
    char wrapped = 0;
    uchar pixel = 0;
    float whole = 0;
    for (int j = 0; j < count; j++) {
        wrapped += 100;
        pixel = convert_uchar_sat(f[j] * 100);
        whole = convert_float_rte(j + 16777217);
#ifdef SATURATION
        mix = convert_short_sat(mix + 20000);
#endif
#ifdef ROUNDING
        near = convert_int_rte(f[j]);
#else
        near = convert_int_rtz(f[j]);
#endif
    }
    out[0] = wrapped, out[1] = pixel, out[2] = whole, out[3] = near, out[4] = mix;
}
