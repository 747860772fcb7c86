// Barriers that a group does not reach together, and kernels that do not end.

kernel void skipped_barrier(global int *output) {
    if (get_global_id(0) == 29) return;
    barrier(CLK_GLOBAL_MEM_FENCE); // faults
    output[get_global_id(0)] = 1;
}

kernel void extra_barrier(global int *output) {
    for (int turn = 0; turn < 2 + (get_local_id(0) >= 7); turn++) {
        barrier(CLK_GLOBAL_MEM_FENCE); // faults
        output[get_global_id(0)] += turn;
    }
}

// Every work-item meets one barrier, but not the same one.
kernel void different_barriers(global int *output) {
    if (get_local_id(0) < 7) barrier(CLK_GLOBAL_MEM_FENCE), output[get_global_id(0)] = 1;
    else output[get_global_id(0)] = 2, barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void unreachable(global int *output) {
    if (get_global_id(0) == 29) __builtin_unreachable(); // faults
    output[get_global_id(0)] = 1;
}

kernel void one_spins(global volatile int *output) {
    while (get_global_id(0) == 29 && *output) {}
}

kernel void empty_loop(global int *output) {
    for (;;) {}
}

kernel void barrier_loop(global volatile int *output) {
    while (*output) barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void irreducible_loop(global volatile int *output) {
    if (get_global_id(0) & 1) goto second;
first:
    if (!output[0]) return;
second:
    if (output[1]) goto first;
}
