// Vectors of bytes in memory.
kernel void blend(global const uchar4 *over, global const uchar4 *under, global uchar4 *out) {
    size_t i = get_global_id(0);
    ushort4 a = convert_ushort4(over[i]), b = convert_ushort4(under[i]);
    out[i] = convert_uchar4((a * a.wwww + b * ((ushort4)255 - a.wwww)) / (ushort4)255);
}
