kernel void square(global const float *a, global float *out,
                   int n) {
    int size = get_local_size(0);
    for (int block = get_group_id(0); block * size < n; block += get_num_groups(0)) {
        int i = block * size + get_local_id(0);
        if (i < n)
            out[i] = pown(a[i], 2);
    }
}
