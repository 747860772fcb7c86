kernel void rotate_left(global float *a) {
    int i = get_global_id(0), l = get_local_id(0);
    int next = i - l + (l + 1) % get_local_size(0);
    a[i] = a[next];
}
