// Fails with: is not as expected
kernel void rebase(global const float *a,
                   global const float *levels,
                   global float *out) {
    int i = get_global_id(0), first = i - i % 4;
    out[i] = a[i] - a[first] + levels[get_group_id(0)];
}
