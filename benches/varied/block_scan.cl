// Groups of 1024 with twenty barriers.
kernel void block_scan(global const uint *in, global uint *out) {
    local uint partial[1024];
    size_t me = get_local_id(0);
    uint sum = in[get_global_id(0)];
    for (size_t reach = 1; reach < get_local_size(0); reach *= 2) {
        partial[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= reach) sum += partial[me - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
