// Indices that are linear in the work-item's id, with a stride that changes as the kernel runs.

kernel void growing(global const short *in, global int *out, int turns) {
    int i = get_global_id(0), doubled = i, added = 3, sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        sum = sum * 3 + in[doubled] + in[added] + in[turn * i];
        doubled *= 2;
        added += i;
    }
    out[i] = sum;
}

// Linear on both sides of a branch, and linear after it only if the branch is uniform.
kernel void merged(global const short *in, global int *out, int mode) {
    int i = get_global_id(0), by_mode, by_item = i;
    if (mode) by_mode = 2 * i, out[i] = 0;
    else by_mode = 90 - i;
    if (i % 7 == 3) by_item += 2, out[i] = 1;
    out[i] += in[by_mode] * 1000 + in[by_item] + in[i * i % 61];
}

// Linear inside a loop that the work-items leave at different times.
kernel void abandoned(global const short *in, global int *out) {
    int i = get_global_id(0), at = i;
    while (in[at] > -40 && at < 100) at += 5;
    out[i] = in[at + 1] * 1000 + at;
}

// A chunk that holds several groups sees the local id start again.
kernel void by_group(global const short *in, global int *out) {
    size_t x = get_local_id(0), y = get_local_id(1), group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    size_t at = (group * get_local_size(1) + y) * get_local_size(0) + x;
    out[at] = in[x] + 3 * in[group] + 9 * in[get_global_id(0) - x + y] + 27 * in[at];
}
