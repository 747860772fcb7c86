// Loops in which a few work-items go on long after the rest, which the engine may then run one at a time.

kernel void uneven(global const int *turns, global const short *table, global uint *out, global int *marks) {
    uint i = get_global_id(0), hash = i;
    ulong total = 0;
    int k = 0, last = turns[i];
    for (; k < last; k++) {
        if (hash % 5 == 0) marks[i] = k;
        hash = hash * 7 + table[(hash + k) % 16];
        total += hash;
        if (hash % 97 == 0) {
            out[i] = 1000000 + k;
            return;
        }
        if (hash % 89 == 0) break;
    }
    out[i] = hash + (total >> 32) + k;
}

// The lanes part inside the loop and leave it together, with a count that they share.
kernel void together(global int *out, int turns) {
    int i = get_global_id(0), k = 0;
    if (i % 16 != 5) return;
    for (; k * k < turns; k++)
        if ((k + i) % 3 == 0) out[i] += k;
    out[i] += 1000 * k;
}

kernel void nested(global const int *turns, global uint *out, int rounds) {
    uint i = get_global_id(0), hash = i;
    for (int round = 0; round < rounds; round++)
        for (int k = 0, last = turns[(i + round) % get_global_size(0)]; k < last; k++)
            hash = hash * 3 + turns[k % 64] + round;
    out[i] = hash;
}
