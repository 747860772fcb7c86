// What an atomic returns differs for every work-item, even when its operands are uniform.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void tickets(global uint *counter, global int *taken) {
    taken[atomic_add(counter, 1)] += 1;
    // Two atomics that look alike are still two.
    atomic_add(counter + 1, 2);
    atomic_add(counter + 1, 2);
}

// Every value that is put into a cell comes out again, or stays.
kernel void exchanged(global int *cells, global float *real, global int *total) {
    int i = get_global_id(0);
    atomic_add(total, atomic_xchg(cells + i % 3, i));
    atomic_add(total, (int)atomic_xchg(real, (float)i));
}

kernel void drained(global int *cells, global float *real, global int *total) {
    if (get_global_id(0) == 0) *total += cells[0] + cells[1] + cells[2] + (int)*real;
    if (get_global_id(0) == 0) cells[0] = cells[1] = cells[2] = *real = 0;
}

// In each turn of the loop one lane wins a cell and leaves.
kernel void retried(global uint *products, global ulong *wide) {
    uint i = get_global_id(0), seen = 0, expected;
    do expected = seen;
    while ((seen = atomic_cmpxchg(products + i % 2, expected, expected * (2 * i + 1))) != expected);
    ulong old = 0, guess;
    do guess = old;
    while ((old = atom_cmpxchg(wide, guess, guess + ((ulong)i << 30))) != guess);
}

// Work-items take jobs from their group's queue until it is empty.
kernel void work_queue(global int *done, int jobs) {
    local int next;
    if (get_local_id(0) == 0) next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int job; (job = atomic_inc(&next)) < jobs;) done[get_group_id(0) * jobs + job] += job;
}
