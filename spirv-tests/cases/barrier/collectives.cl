// Reductions, scans and sorts, for groups of any shape.
#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))
uint place(void) { return LINEAR(get_local_id, get_local_size); }
uint members(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
uint group(void) { return LINEAR(get_group_id, get_num_groups); }

kernel void reduce(global uint *sums, local ushort *scratch) {
    uint me = place();
    scratch[me] = (me * 7 + group()) % 61;
    for (uint left = members(); left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < left / 2) scratch[me] += scratch[me + (left + 1) / 2];
    }
    if (me == 0) sums[group()] = scratch[0];
}

kernel void scan(global int *data, local int *scratch) {
    uint me = get_local_id(0);
    int sum = data[get_global_id(0)];
    for (uint reach = 1; reach < get_local_size(0); reach *= 2) {
        scratch[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= reach) sum += scratch[me - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[get_global_id(0)] = sum;
}

// The exchange goes through global memory.
kernel void bitonic(global int *data) {
    uint me = get_local_id(0), n = get_local_size(0);
    data += get_group_id(0) * n;
    for (uint run = 2; run <= n; run *= 2)
        for (uint gap = run / 2; gap; gap /= 2) {
            int mine = data[me], theirs = data[me ^ gap];
            barrier(CLK_GLOBAL_MEM_FENCE);
            data[me] = !(me & run) == !(me & gap) ? min(mine, theirs) : max(mine, theirs);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
}
