// Local variables and arguments of different alignments, which must not overlap within a group or between groups.
kernel void side_by_side(global long *out, local uchar *bytes, local long2 *pairs) {
    local char tag;
    local int grid[2][8];
    size_t i = get_global_id(0), me = get_local_id(0), other = 14 - me;
    if (me == 7) tag = get_group_id(0);
    grid[me % 2][me / 2] = i;
    bytes[me] = 2 * i;
    pairs[me] = (long2)(-1, (long)i << 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = pairs[other].y + (tag << 24) + (grid[me / 8][me % 8] << 8) + bytes[other] + (size_t)pairs % 16;
}

// What one group wrote must not show in the next.
kernel void never_written(global int *out, local int *given) {
    local int declared[15];
    size_t i = get_global_id(0), me = get_local_id(0);
    if ((me + get_group_id(0)) % 3 == 0) declared[me] = given[me] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = declared[14 - me] + 1000 * given[me];
}
