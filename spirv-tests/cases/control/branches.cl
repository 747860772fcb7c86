// Forward branches, and the values that meet where they join.

// Every arm gives a uniform value; what arrives at the join is not uniform.
kernel void uniform_arms(global const int *table, global int *out, int a, int b) {
    int i = get_global_id(0), pick;
    if (i % 7 < 2) pick = table[a];
    else if (a < b) pick = i & 8 ? table[b] : b;
    else pick = 0;
    out[i] = table[pick & 15] + pick;
}

kernel void switched(global int *out, int mode) {
    int i = get_global_id(0), x = i;
    switch (i % 12 - 2) {
    case -2: x += 100; // falls through
    case 0: x *= 3; break;
    case 1: case 2: case 7: x = -x; break;
    default: x ^= 64; // falls through
    case 4:
        switch (mode) {
        case 1: x += 1000; break;
        case 2: x += 2000; break;
        case 9: x = 0;
        }
        break;
    case 5: return;
    }
    switch ((long)(i % 5) << 31 | 1) {
    case 1: x += 5; break;
    case 0x100000001: x += 7; break;
    case 0x180000001: x -= 9;
    }
    out[i] = x;
}

bool noted(global int *trace, int digit, bool result) {
    *trace = *trace * 10 + digit;
    return result;
}

kernel void short_circuit(global int *out) {
    int i = get_global_id(0);
    global int *trace = out + i;
    bool result = (noted(trace, 1, i & 1) && noted(trace, 2, i & 2)) ||
                  (!noted(trace, 3, i & 4) && noted(trace, 4, i & 8));
    if (result != (i > 15)) *trace = -*trace;
}

// A bool set in a divergent loop keeps its value for the work-items that have left.
kernel void flags(global int *out) {
    int i = get_global_id(0);
    bool odd = false, seen = i > 60;
    for (int rest = i; rest; rest >>= 1) {
        odd ^= rest & 1;
        if ((rest & 7) == 5) seen = !odd;
    }
    out[i] = odd + 2 * seen;
}
