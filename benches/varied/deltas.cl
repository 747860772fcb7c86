// size_t indices over 16-bit data.
kernel void deltas(global const short *in, global ushort *out) {
    size_t i = get_global_id(0);
    short step = in[i + 1] - in[i];
    out[i] = (ushort)step << 1 ^ step >> 15;
}
