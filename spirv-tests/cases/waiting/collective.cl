// cl-std: CL2.0
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// Those that have had the lock must wait for the others before they combine anything.
kernel void after_a_lock(global int *lock, global int *total, global int *out) {
    int i = get_global_id(0);
    while (atomic_cmpxchg(lock, 0, 1)) {}
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *total += i;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_xchg(lock, 0);
    out[2 * i] = sub_group_reduce_add(i);
    out[2 * i + 1] = work_group_scan_inclusive_add(i);
}
