// Halves as a storage format, which needs no extension.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void widen(global const half *in, global float *one, global float *three) {
    size_t i = get_global_id(0);
    one[i] = vload_half(i, in);
    vstore3(vload_half3(i, in + 1), i, three);
}

kernel void narrow(global const double *in, global half *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float x = in[i];
    vstore_half(in[i], i, out);
    vstore_half_rtz(x, i + n, out);
    vstore_half_rtp(x, i + 2 * n, out);
    vstore_half2_rtn((float2)(x, -x), i, out + 3 * n);
}
