// Private variables whose addresses are taken, so that a store through one name changes another.

kernel void chosen(global int *out) {
    int i = get_global_id(0), a = 1, b = 2, few[3] = {3, 4, 5};
    int *pointers[3] = {&a, &b, few + i / 4 % 3};
    int **choice = pointers + i % 3;
    **choice += 4;
    out[i] = a * 10000 + b * 1000 + few[0] * 100 + few[1] * 10 + few[2];
}

kernel void as_bytes(global const uint *in, global uint *out) {
    uint i = get_global_id(0), words[2] = {in[i], in[i + 1]};
    uchar *bytes = (uchar *)words;
    bytes[i % 8] = bytes[(i + 3) % 8];
    bytes[2] ^= 0xff;
    out[2 * i] = words[0];
    out[2 * i + 1] = words[1];
}

kernel void ping_pong(global int *out) {
    int i = get_global_id(0), first[3] = {i, 1, 2}, second[3] = {0}, *from = first, *to = second;
    for (int turn = 0; turn < i % 6; turn++) {
        for (int k = 0; k < 3; k++) to[k] = from[k] + from[(k + 1) % 3];
        int *kept = from;
        from = to, to = kept;
    }
    out[i] = from[0] * 100 + first[1];
}

// What one work-item wrote must not show in the next that uses the same lane.
kernel void never_written(global int *out) {
    int i = get_global_id(0), unset[5];
    unset[i % 5] = i;
    out[i] = unset[i / 4 % 5];
}
