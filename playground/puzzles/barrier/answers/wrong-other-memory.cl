// Fails with: data-race
kernel void rotate_left(global float *a) {
    int i = get_global_id(0), l = get_local_id(0);
    int next = i - l + (l + 1) % get_local_size(0);
    float value = a[next];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = value;
}
