#define LOCK(place) while (atomic_cmpxchg(place, 0, 1)) {} mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#define UNLOCK(place) mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE); atomic_xchg(place, 0)

kernel void leaders(global int *lock, global int *total) {
    if (get_local_id(0) == 0) {
        LOCK(lock);
        *total += get_group_id(0) + 1;
        UNLOCK(lock);
    }
}

// What a work-item holds from before the lock must outlast the turns of the others.
kernel void everyone(global int *lock, global int *total, global int *out) {
    int i = get_global_id(0) + get_global_size(0) * get_global_id(1), square = i * i;
    LOCK(lock);
    *total += i;
    UNLOCK(lock);
    out[i] = square + 1;
}

kernel void buckets(global int *locks, global int *sums, int turns) {
    int i = get_global_id(0);
    for (int k = 0; k < turns + i % 3; k++) {
        int bucket = (i + k) % 5;
        LOCK(locks + bucket);
        sums[bucket] += k + 1;
        UNLOCK(locks + bucket);
    }
}

kernel void between_barriers(global int *out, int turns) {
    local int lock, total;
    if (get_local_id(0) == 0) lock = total = 0;
    int seen = 0;
    for (int k = 0; k < turns; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) % 4 != k) {
            LOCK(&lock);
            total += get_local_id(0);
            UNLOCK(&lock);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        seen += total;
    }
    out[get_global_id(0)] = seen;
}

kernel void held_across_barriers(global int *lock, global int *sums) {
    if (get_local_id(0) == 0) { LOCK(lock); }
    barrier(CLK_GLOBAL_MEM_FENCE);
    sums[get_local_id(0)] += get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) { UNLOCK(lock); }
}

kernel void tickets(global int *next, global int *serving, global int *total) {
    int ticket = atomic_inc(next);
    while (atomic_add(serving, 0) != ticket) {}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *total = *total * 3 % 1009 + ticket;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(serving);
}

// Neighbours want the two locks in opposite orders, and let go of the first if they cannot have the second.
kernel void backing_off(global int *locks, global int *total) {
    int first = get_global_id(0) % 2, second = 1 - first;
    for (;;) {
        if (atomic_cmpxchg(locks + first, 0, 1)) continue;
        if (!atomic_cmpxchg(locks + second, 0, 1)) break;
        atomic_xchg(locks + first, 0);
    }
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *total += 1;
    UNLOCK(locks + first);
    UNLOCK(locks + second);
}

// It looks like a loop that only retries an update, but it also waits for a permit.
kernel void semaphore(global int *permits, global int *total) {
    int seen;
    do seen = atomic_or(permits, 0);
    while (seen == 0 || atomic_cmpxchg(permits, seen, seen - 1) != seen);
    atomic_inc(total);
    atomic_inc(permits);
}

// A barrier that is never reached lies between taking the lock and letting it go.
kernel void beside_a_barrier(global int *lock, global int *total, int locks) {
    if (locks) { LOCK(lock); } else barrier(CLK_GLOBAL_MEM_FENCE);
    *total += 2;
    if (locks) { UNLOCK(lock); }
}
