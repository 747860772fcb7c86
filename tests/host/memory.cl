kernel void keep(global int *target, global ulong *kept) {
    *kept = (ulong)(target + 1);
}

kernel void follow(global int *other, global ulong *kept, global int *target, int index) {
    *other = ((global int *)*kept)[index];
}

kernel void distance(global int *a, global int *b, global long *out) {
    *out = b - a;
}

kernel void words(global const uchar *bytes, global uint *out, int first) {
    out[get_global_id(0)] = *(global const uint *)(bytes + first + (int)get_global_id(0));
}

kernel void search(global const int *in, global int *out, int wanted) {
    int i = get_global_id(0);
    while (in[i] != wanted) i++;
    out[get_global_id(0)] = i;
}

kernel void scratch(local uchar *a, local uchar *b, global int *out) {
    local uchar own[3];
    a[get_local_id(0)] = b[get_local_id(0)] = own[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    *out = a[0] + b[0] + own[0];
}

kernel void retried(global volatile uint *total) {
    uint old;
    do old = *total;
    while (atomic_cmpxchg(total, old, old * 3) != old);
}

kernel void counted(global volatile uint *counts, global uint *out, uint n) {
    for (uint k = 0; k < n; k++)
        if (atomic_inc(counts) < 9) out[k] = counts[1];
}

// The work before the lock makes a launch long enough to take threads.
kernel void locked(global volatile uint *lock, global uint *total, global uint *out) {
    uint x = get_global_id(0);
    for (uint k = 0; k < 2000; k++) x = x * x + k;
    while (atomic_cmpxchg(lock, 0, 1)) {}
    out[get_global_id(0)] = x;
    *total += 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, 0);
}

kernel void relay(global volatile uint *totals) {
    uint group = get_group_id(0), before = 0, x = group;
    for (uint k = 0; k < 2000; k++) x = x * x + k;
    if (get_local_id(0) == 0 && group > 0) while (!(before = totals[group - 1])) {}
    if (get_local_id(0) == 0) totals[group] = before + 2;
    if (x == 1) totals[get_num_groups(0)] = x;
}
