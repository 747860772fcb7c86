// Lesson 2: each work-group adds up its 64 numbers, by halving them again and again.

kernel void reduce(global const int *numbers, global int *totals) {
    local int part[64];
    int me = get_local_id(0);
    part[me] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 32; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        totals[get_group_id(0)] = part[0];
}

kernel void reduce_barrier_in_branch(global const int *numbers, global int *totals) {
    local int part[64];
    int me = get_local_id(0);
    part[me] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 32; gap > 0; gap /= 2) {
        if (me < gap) {
            part[me] += part[me + gap];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    if (me == 0)
        totals[get_group_id(0)] = part[0];
}

kernel void reduce_with_barrier(global const int *numbers, global int *totals) {
    local int part[64];
    int me = get_local_id(0);
    part[me] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 32; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        totals[get_group_id(0)] = part[0];
}
