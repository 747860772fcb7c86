// Barriers under conditions that are the same within a group, though not between the groups that may share a chunk.
int rotated(local int *shared, int value) {
    uint me = get_local_id(0);
    shared[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = shared[me ? me - 1 : get_local_size(0) - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void by_group(global int *data, local int *shared) {
    uint i = get_global_id(0), group = get_group_id(0);
    if (group == 2) return;
    int value = data[i];
    if (group & 1) value = rotated(shared, value) + 1000;
    else value = rotated(shared, -value);
    for (uint turn = 0; turn < group % 4; turn++) value = rotated(shared, value);
    data[i] = value;
}

// Nothing before the launch shows that the whole group takes the same number of turns.
kernel void until_settled(global int *data, global int *turns, local int *shared) {
    local int changed;
    int i = get_global_id(0), value = data[i], count = 0;
    do {
        int before = rotated(shared, value);
        if (get_local_id(0) == 0) changed = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (before > value + 20) value = before - 20, changed = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        count++;
    } while (changed);
    data[i] = value;
    turns[i] = count;
}

// Values of every sort live across the barrier, which work-items reach after loops of different lengths.
kernel void kept_across(global const int *in, global long *out, local int *shared) {
    int i = get_global_id(0), few[3] = {i, 2, 3}, k = 0;
    bool positive = in[i] > 0;
    long wide = (long)i << 33;
    float2 pair = (float2)(i, in[i]);
    global const int *at = in + get_group_id(0);
    while (k < i % 5) few[k++ % 3] += *at++;
    int theirs = rotated(shared, few[0]);
    out[i] = wide + theirs * 1000 + few[i % 3] + k + *at + (int)(positive ? pair.x : pair.y);
}

// A uniform address gives a new value after each barrier.
kernel void broadcasts(global const int *in, global int *out) {
    local int slot;
    int i = get_global_id(0), sum = 0;
    for (uint speaker = 0; speaker < get_local_size(0); speaker++) {
        if (get_local_id(0) == speaker) slot = in[i] + sum % 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += abs(slot);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = sum;
}
