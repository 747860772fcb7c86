// cl-std: CL2.0
// Built-ins that one compiler or another leaves as imports.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void fences(global int *out) {
    local int shared;
    int own, i = get_global_id(0);
    int *any = i % 2 ? (int *)&shared : (int *)out;
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    read_mem_fence(CLK_LOCAL_MEM_FENCE);
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
    out[i] = get_fence(any) + 10 * (to_local(any) != 0) + 100 * (to_private(&own) == &own);
}

kernel void extremes(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    atomic_fetch_min((global atomic_int *)out, x);
    atomic_fetch_min_explicit((global atomic_uint *)out + 1, x, memory_order_relaxed);
    atomic_fetch_max_explicit((global atomic_int *)out + 2, x, memory_order_relaxed, memory_scope_device);
}

kernel void widened(long x, global double *out) {
    vstore2(convert_double2_rtn((long2)(x, -x)), 0, out);
    out[2] = convert_double_rtp((ulong)-x);
    out[3] = convert_double((char)x);
}
