// cl-std: CL2.0
// The C11 atomics, with orders and scopes, through generic pointers.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void fetches(global atomic_int *cells, global atomic_ulong *wide, global atomic_int *own) {
    local atomic_int count;
    int i = get_global_id(0);
    if (get_local_id(0) == 0) atomic_init(&count, 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add_explicit(&count, i, memory_order_relaxed, memory_scope_work_group);
    atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_max(cells, atomic_load(&count));
    atomic_fetch_min_explicit(cells + 1, 5 - i, memory_order_acq_rel, memory_scope_device);
    atomic_fetch_sub(wide, (ulong)i << 31);

    atomic_store_explicit(own + i, i % 3, memory_order_release, memory_scope_device);
    int expected = 1;
    if (!atomic_compare_exchange_strong(own + i, &expected, 100)) atomic_exchange(own + i, expected - 10);
}

kernel void flags(global atomic_flag *flags, global atomic_int *winners) {
    int i = get_global_id(0);
    if (!atomic_flag_test_and_set(flags + i % 5)) atomic_fetch_add(winners, 1);
    if (i == 0) {
        atomic_flag_test_and_set(flags + 5);
        atomic_flag_clear(flags + 5);
        if (!atomic_flag_test_and_set(flags + 5)) atomic_fetch_add(winners, 100);
    }
}

kernel void loads(global atomic_int *narrow, global atomic_long *wide, global long *out) {
    int i = get_global_id(0);
    out[i] = atomic_load(narrow + i) + atomic_load_explicit(wide + 3, memory_order_acquire);
}
