// Graphs that only goto can make.

// A loop with two entries.
kernel void irreducible(global uint *out) {
    uint i = get_global_id(0), x = i, fuel = i % 9;
    if (i & 1) goto second;
first:
    x = x * 3 + 1;
    if (fuel-- == 0) goto done;
second:
    x ^= x >> 2;
    if (x & 4 || fuel > 3) goto first;
done:
    out[i] = x + fuel;
}

// Three states that all reach one another, inside an ordinary loop whose counter they must not disturb.
kernel void state_machine(global const uchar *text, global uint *out) {
    uint i = get_global_id(0), hash = 0;
    for (uint round = 0; round < 3; round++) {
        uint at = round;
        if ((i + round) & 1) goto b;
        if (i % 3 == round) goto c;
    a:  hash = hash * 5 + 1;
        if (++at > i % 10) goto end;
        if (text[at + i] & 1) goto c;
    b:  hash = hash * 5 + 2;
        if (++at > i % 10) goto end;
        if (text[at + i] & 1) goto a;
    c:  hash = hash * 5 + 3;
        if (++at > i % 10) goto end;
        if (text[at + i] & 1) goto b;
        goto a;
    end:
        hash += at;
    }
    out[i] = hash;
}

// One jump leaves three loops, and another resumes the outermost.
kernel void long_exits(global int *out) {
    int i = get_global_id(0), a, b = 0, c = 0;
    for (a = 1; a < 6; a++) {
        for (b = 1; b < 5; b++)
            for (c = 0; c < 4; c++) {
                if (a * b * b + c == i) goto found;
                if (a * b + c > i % 16 + 3) goto next;
            }
    next:;
    }
found:
    out[i] = a * 100 + b * 10 + c;
}

// Lanes that jump ahead wait with their values while the others meet after a uniform branch, whose copies write every
// lane.
kernel void past_a_join(global const int *table, global int *out, int mode) {
    int i = get_global_id(0), x = table[i];
    if (mode) {
        if (i % 3 == 0) {
            x = 7;
            goto done;
        }
        x = table[i + 1];
    }
    out[i] = x;
done:
    out[i] += x;
}
