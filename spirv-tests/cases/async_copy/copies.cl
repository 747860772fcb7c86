// Copies that a whole group makes together, of lengths that are not the group's size.

kernel void there_and_back(global const short2 *in, global short2 *out, local short2 *tile, int count) {
    size_t start = get_group_id(0) * count;
    prefetch(in + start, count);
    event_t arrived = async_work_group_copy(tile, in + start, count, 0);
    wait_group_events(1, &arrived);
    for (int k = get_local_id(0); k < count; k += get_local_size(0)) tile[k] = tile[k].yx + (short)k;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t left = async_work_group_copy(out + start, tile, count, 0);
    wait_group_events(1, &left);
}

// Each group gathers one column, in two copies that share an event, and scatters it reversed.
kernel void columns(global const long *in, global long *out) {
    local long column[9], reversed[9];
    size_t group = get_group_id(0), width = get_num_groups(0), me = get_local_id(0);
    event_t event = async_work_group_strided_copy(column, in + group, 4, width, 0);
    event = async_work_group_strided_copy(column + 4, in + group + 4 * width, 5, width, event);
    wait_group_events(1, &event);
    reversed[me] = column[8 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_strided_copy(out + group, reversed, 9, width, 0);
    wait_group_events(1, &event);
}
