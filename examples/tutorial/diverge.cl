// Lesson 3: two right ways to add up 128 numbers. They differ in which work-items do the adding.

kernel void spread_out(global const int *numbers, global int *totals) {
    local int part[128];
    int me = get_local_id(0);
    part[me] = numbers[get_global_id(0)];
    for (int gap = 1; gap < 128; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * gap) == 0)
            part[me] += part[me + gap];
    }
    if (me == 0)
        totals[get_group_id(0)] = part[0];
}

kernel void side_by_side(global const int *numbers, global int *totals) {
    local int part[128];
    int me = get_local_id(0);
    part[me] = numbers[get_global_id(0)];
    for (int gap = 64; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        totals[get_group_id(0)] = part[0];
}
