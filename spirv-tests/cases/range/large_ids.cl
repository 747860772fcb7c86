// Ids that cross 2^31, where an int turns negative and a size_t does not.
kernel void large_ids(global long *out) {
    size_t id = get_global_id(0), at = id - get_global_offset(0);
    out[3 * at] = id;
    out[3 * at + 1] = (int)id;
    out[3 * at + 2] = ((int)id < 0) + 2 * (id > 0x80000003u) + 4 * ((ulong)id * 2 >> 32);
}
