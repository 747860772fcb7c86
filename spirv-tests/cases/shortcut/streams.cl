// Loops in which each work-item walks along a row of its own, which the engine may read ahead.

kernel void rows(global const int *words, global const short *shorts, global const uchar *bytes, global uint *out,
                 int width) {
    uint i = get_global_id(0), hash = 0;
    for (int k = 0; k < width; k++) hash = hash * 3 + words[i * width + k] + shorts[i * width + k] * bytes[i * width + k];
    out[i] = hash;
}

// Rows of many lengths, read only on some turns, and a second time from other starts.
kernel void ragged(global const int *starts, global const char *in, global uint *out) {
    uint i = get_global_id(0), hash = 0;
    for (int round = 0; round < starts[0] + 2; round++) {
        int row = round ? get_global_size(0) - 1 - i : i;
        for (int at = starts[row], end = starts[row + 1]; at < end; at++)
            if ((hash + i) % 3) hash = hash * 5 + in[at];
            else hash++;
    }
    out[i] = hash;
}

// Given the same buffer twice, each turn reads what the one before wrote.
kernel void running(global const int *in, global int *out, int width) {
    int start = get_global_id(0) * width;
    for (int k = 1; k < width; k++) out[start + k] = in[start + k - 1] + k;
}
