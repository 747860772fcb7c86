// The atomics of OpenCL 1.2, used so that their order does not matter.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define UPDATE(PREFIX, SPACE, T, cells, x)                                                                   \
    PREFIX##_add(cells, x), PREFIX##_sub(cells + 1, x), PREFIX##_inc(cells + 2), PREFIX##_dec(cells + 3),    \
    PREFIX##_min(cells + 4, x), PREFIX##_max(cells + 5, x),                                                  \
    PREFIX##_min((SPACE u##T *)cells + 6, (u##T)x), PREFIX##_max((SPACE u##T *)cells + 7, (u##T)x),          \
    PREFIX##_and(cells + 8, x | 0x45), PREFIX##_or(cells + 9, x & 0x1234), PREFIX##_xor(cells + 10, x)

kernel void global_int(global const int *in, global int *cells) {
    int x = in[get_global_id(0)];
    if (x % 3) UPDATE(atomic, global, int, cells, x);
}

kernel void global_long(global const long *in, global long *cells) {
    long x = in[get_global_id(0)];
    if (x % 3) UPDATE(atom, global, long, cells, x);
}

kernel void local_int(global const int *in, global int *out) {
    local int cells[11];
    int x = in[get_global_id(0)], me = get_local_id(0);
    if (me < 11) cells[me] = out[11 * get_group_id(0) + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x % 3) UPDATE(atomic, local, int, cells, x);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 11) out[11 * get_group_id(0) + me] = cells[me];
}
