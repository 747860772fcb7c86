// One table look-up for each byte.
kernel void recolour(global const uchar *in, global const uchar *table, global uchar *out) {
    uint i = get_global_id(0);
    out[i] = table[in[i]];
}
