// no-route clang22: it compiles vloada_half3 to vload_halfn, which steps by three
// The aligned forms step by four halves for a 3-vector. Spirloom leaves the fourth alone, which OpenCL does not demand.
kernel void aligned(global const half *in, global half *out) {
    size_t i = get_global_id(0);
    vstorea_half3(vloada_half3(i, in).zxy, i, out);
}
