// Work that would fault or do harm if it ran for a work-item that does not reach it, or were hoisted or made a select.

kernel void guarded_loads(global const int *four, global const int *nothing, global int *out, int far) {
    int i = get_global_id(0), sum = i < 4 ? four[i] : 0;
    if (i >= 50 && i < 54) sum += four[i - 50];
    if (i % 16 == 0) sum += four[i / 32];
    if (nothing) sum += *nothing;
    if (i > far) sum += four[far];
    for (int k = far; k < i; k++) sum += four[far + 1];
    out[i] = sum;
}

// Lanes with wild addresses lie between those that run.
kernel void guarded_stores(global int *out, global int *single) {
    int i = get_global_id(0), at = i & 3 ? i * 1000003 : i >> 2;
    if (!(i & 3)) out[at] = i;
    if (i == 41) single[0] = i;
    if (i == 1000) single[1] = i;
    if (i > 5 && i < 9) single[2] = 5;
}

// A work-item that has left a loop must not go on loading past the end with the rest.
kernel void finished_early(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    for (int k = i; k < n; k += 7) sum += in[k];
    for (int k = i; k >= 0; k -= 11) sum ^= in[k];
    out[i] = sum;
}
