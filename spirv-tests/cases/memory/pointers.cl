// Pointers whose origin is hard or impossible to know before the launch.

kernel void advanced(global const int *in, global int *out) {
    size_t i = get_global_id(0);
    global const int *at = in + i, *end = at + 3 * (i % 7);
    int sum = 0;
    for (; at < end; at += 3) sum += *at;
    while (at != in && *at > 0) at--;
    out[i] = sum * 100 + (at - in);
}

kernel void selected(global int *a, global int *b, global int *out, int flip) {
    size_t i = get_global_id(0);
    global int *from = i % 3 ? a : b, *to = i % 3 ? b : a, *maybe = i & 4 ? a + i : 0;
    for (int turn = 0; turn < flip + (i & 1); turn++) {
        to[i] += 2 * from[i];
        global int *kept = from;
        from = to, to = kept;
    }
    out[i] = (maybe ? *maybe : -1) * 2 + (from == a);
}

typedef struct { global const int *values; int count; } Slice;

// The pointers cross to another work-item through local memory.
kernel void in_memory(global const int *a, global const int *b, global int *out) {
    local Slice slices[13];
    size_t i = get_global_id(0), me = get_local_id(0);
    slices[me].values = (i & 1 ? a : b) + i;
    slices[me].count = i % 4;
    barrier(CLK_LOCAL_MEM_FENCE);
    Slice other = slices[12 - me];
    out[i] = other.values[other.count];
}

kernel void through_integers(global const int *in, global int *out, local int *shared) {
    size_t i = get_global_id(0), me = get_local_id(0);
    uintptr_t address = (uintptr_t)in + 4 * i + 3;
    *(local int *)((uintptr_t)shared + 4 * me) = *(global const int *)(address & ~(uintptr_t)3);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[me ^ 1] * 1000 + ((uintptr_t)(in + i) - (uintptr_t)in) + (uintptr_t)out % 64;
}

// Only the final address has to lie inside the buffer.
kernel void out_and_back(global const int *in, global int *out, int far) {
    int i = get_global_id(0);
    global const int *before = in - far;
    out[i] = before[far + i];
}
