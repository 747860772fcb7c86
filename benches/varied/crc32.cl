// A pointer advanced in a loop, and a look-up that depends on the one before.
kernel void crc32(global const uchar *packets, constant uint *table, global uint *out, uint length) {
    global const uchar *at = packets + get_global_id(0) * length, *end = at + length;
    uint crc = ~0u;
    while (at != end) crc = table[(crc ^ *at++) & 255] ^ crc >> 8;
    out[get_global_id(0)] = ~crc;
}
