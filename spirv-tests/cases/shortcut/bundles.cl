// Accesses to neighbouring elements, which the engine may do as one. Each buffer ends right after its last element.

kernel void vectors(global const int4 *fours, global const int2 *twos, global int4 *out, global int2 *pairs) {
    size_t i = get_global_id(0);
    out[i] = fours[i].wzyx + twos[i].xyxy;
    pairs[i] = twos[i].yx - fours[i].xz;
}

kernel void triples(global const int *words, global const uchar *bytes, global int *out, global uchar *narrow) {
    int i = get_global_id(0);
    int3 word = vload3(i, words);
    uchar3 byte = vload3(i, bytes);
    vstore3(word.zxy + convert_int3(byte), i, out);
    vstore3(byte.yzx, i, narrow);
}

kernel void shorts(global const short *in, global const uchar4 *bytes, global short4 *out, global uchar2 *sums) {
    uint i = get_global_id(0);
    int a = in[3 * i + 2], b = in[3 * i], c = in[3 * i + 1];
    uchar4 byte = bytes[i];
    out[i] = (short4)(a >> 1, b >> 2, c >> 3, byte.w);
    sums[i] = byte.xy + byte.zw;
}

// Only some work-items take part, and their records are scattered.
kernel void picked(global const int4 *in, global const int *order, global int4 *out, int skipped) {
    int i = get_global_id(0);
    if (i != skipped) out[order[i]] = in[order[order[i]]].yzwx;
}

// The accesses look like neighbours, and are unless `gap` is 0.
kernel void maybe(global const int *in, global int *out, int gap) {
    gap = min(gap, 1);
    int at = 4 * get_global_id(0), first = in[at], second = in[at + gap];
    out[at] = second;
    out[at + gap] = first + 1000;
}

// The second index wraps to the start of the buffer, so it is no neighbour of the first.
kernel void wrapped(global const int *in, global int *out) {
    uchar at = 5 * get_global_id(0);
    out[get_global_id(0)] = in[at] + 1000 * in[(uchar)(at + 1)];
}

// A compiler that works a pointer's type out from its uses may well take these for pointers to bytes.
kernel void viewed(global const int *in, global int *out) {
    int i = get_global_id(0);
    uchar byte = ((global const uchar *)in)[4 * i + 1];
    out[i] = in[i] + byte;
}
