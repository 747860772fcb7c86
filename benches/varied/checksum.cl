// A single work-item with a long loop.
kernel void checksum(global const uchar *data, global uint *out, uint length) {
    uint hash = 2166136261u;
    for (uint k = 0; k < length; k++) hash = (hash ^ data[k]) * 16777619u;
    *out = hash;
}
