// Each line starts with what puts it in order.

kernel void lines(int count) {
    int id = get_global_id(0);
    for (int line = 0; line < count; line++)
        printf("%d %d\n", id, line);
}

kernel void rounds(int count) {
    int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    for (int round = 0; round < count; round++) {
        printf("%d %d %d\n", group, round, item);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

kernel void endless(global int *done, int chosen) {
    int id = get_global_id(0);
    for (uint line = 0; id == chosen; line++)
        printf("%u\n", line);
    done[id] = 1;
}

// While work-item 1 is in the inner loop, work-item 0 waits past the only call, to which it comes back.
kernel void comes_back(int count) {
    int id = get_global_id(0);
    for (int round = 0; round < count; round++)
        for (int line = 0; line < 1 + id * count; line++)
            printf("%d %d %d\n", id, round, line);
}

kernel void strays(global int *out, int chosen) {
    int id = get_global_id(0);
    printf("%d\n", id);
    if (id == chosen)
        out[1] = 1;
}
