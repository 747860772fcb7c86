// Loops that the work-items of a chunk leave at different times.

kernel void collatz(global uint *out) {
    uint i = get_global_id(0), x = i + 1, steps = 0, peak = 0;
    for (; x != 1; steps++) {
        x = x & 1 ? 3 * x + 1 : x / 2;
        peak = max(peak, x);
    }
    out[i] = peak << 8 | steps;
}

// The counter and the pointer are uniform inside the loop, and varying once it has been left.
kernel void leaving(global const int *table, global int *out) {
    int i = get_global_id(0), k = 0, last;
    global const int *at = table;
    do {
        last = *at * 3 + k;
        at += 2;
    } while (++k <= i % 13);
    out[3 * i] = k;
    out[3 * i + 1] = last;
    out[3 * i + 2] = *at + table[k];
}

// The inner counter leaves a divergent loop and bounds a second one, inside a uniform loop.
kernel void nested(global const int *table, global uint *out, int rounds) {
    uint i = get_global_id(0), hash = 0;
    for (int round = 0; round < rounds; round++) {
        int k;
        for (k = 0; k < 9; k++) {
            if ((i + k) % 3 == 0) continue;
            if (table[i % 17 + k] > 20 * round) break;
            hash = hash * 31 + k;
        }
        if (k == 9) continue;
        while (k--) hash += round * k;
        if (hash % 7 == 3) break;
    }
    out[i] = hash;
}

// Each phi reads the old value of another.
kernel void swapped(global uint *out) {
    uint i = get_global_id(0), a = 1, b = 2, c = i, previous = 0, current = 5;
    for (uint k = 0; k < i % 11; k++) {
        uint kept = a;
        a = b, b = c, c = kept;
        previous = current;
        current += a;
    }
    out[2 * i] = a << 20 | b << 10 | c;
    out[2 * i + 1] = previous << 16 | current;
}

kernel void early_return(global const int *table, global int *out) {
    int i = get_global_id(0);
    if (i % 5 == 4) return;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column <= row + i % 3; column++) {
            if (table[row * 6 + column] == i - 40) return;
            out[i] = row * 10 + column;
        }
    out[i] = -1;
}
