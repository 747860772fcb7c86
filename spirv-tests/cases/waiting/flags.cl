// A scan in one pass: each work-group waits for the total of those before it.
kernel void chained(global const int *in, global int *totals, global int *out) {
    local int before;
    int group = get_group_id(0), size = get_local_size(0), own = 0;
    for (int k = 0; k <= get_local_id(0); k++) own += in[group * size + k];
    if (get_local_id(0) == size - 1) {
        int total = 1;
        if (group > 0) while (!(total = atomic_or(totals + group - 1, 0))) {}
        before = total - 1;
        atomic_xchg(totals + group, total + own);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = before + own;
}

// Each work-item waits for the next of its group, which may be in a later chunk.
kernel void backwards(global int *cells) {
    int i = get_global_id(0), after = 0;
    if (get_local_id(0) + 1 < get_local_size(0)) while (!(after = atomic_or(cells + i + 1, 0))) {}
    atomic_xchg(cells + i, after + 2);
}

// Two branches wait for each other in turn.
kernel void rally(global int *balls, int strokes) {
    global int *ball = balls + get_group_id(0);
    if (get_local_id(0) == 0) {
        for (int k = 0; k < strokes; k++) {
            while (atomic_or(ball, 0) != 2 * k + 1) {}
            atomic_inc(ball);
        }
    } else if (get_local_id(0) == get_local_size(0) - 1) {
        for (int k = 0; k < strokes; k++) {
            while (atomic_or(ball, 0) != 2 * k) {}
            atomic_inc(ball);
        }
    }
}

// What is polled reaches the loop's test only through a private array and a branch.
kernel void indirect(global int *flags, global int *out, int slot) {
    int state[4] = {0, 0, 0, 0};
    if (get_local_id(0) == get_local_size(0) - 1) state[slot] = 7;
    while (state[slot] == 0) {
        if (atomic_or(flags + get_group_id(0), 0)) state[slot] = 5;
    }
    if (state[slot] == 7) atomic_xchg(flags + get_group_id(0), 1);
    out[get_global_id(0)] = state[slot];
}

// The leader polls, and tells its group through local memory.
kernel void told(global int *flags) {
    local int before;
    int group = get_group_id(0);
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) before = group ? atomic_or(flags + group - 1, 0) : 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (!before);
    if (get_local_id(0) == 0) atomic_xchg(flags + group, before + 1);
}

typedef struct {
    int is_set, value;
} Slot;

kernel void whole_struct(volatile global Slot *slots) {
    int i = get_global_id(0);
    Slot before = {1, 0};
    if (i) do before = slots[i - 1];
    while (!before.is_set);
    slots[i].value = slots[max(i - 1, 0)].value + 3;
    slots[i].is_set = 1;
}
