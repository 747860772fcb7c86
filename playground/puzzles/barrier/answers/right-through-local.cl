kernel void rotate_left(global float *a) {
    local float copy[256];
    int l = get_local_id(0), size = get_local_size(0);
    copy[(l + size - 1) % size] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = copy[l];
}
