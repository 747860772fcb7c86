// An optimiser gives the inner loop, whose length differs between work-items, the header of the loop with the barriers.
kernel void inner_loop_first(global uint *data, local uint *shared) {
    uint i = get_global_id(0), me = get_local_id(0), value = data[i];
    bool again;
    do {
        do value = value * 5 + 1; while (value % 4);
        shared[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = shared[me ^ 1] / 4;
        again = shared[0] < 100000;
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (again);
    data[i] = value;
}

// The same, with a second way into the inner loop.
kernel void two_entries(global uint *data, local uint *shared) {
    uint i = get_global_id(0), me = get_local_id(0), value = data[i];
    if (value % 4 == 3) goto test;
step:
    value = value * 5 + 1;
test:
    if (value % 4) goto step;
    shared[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = shared[me ^ 1] / 4;
    bool again = shared[0] < 100000;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (again) goto step;
    data[i] = value;
}
