// The work-item functions, over ranges of one to three dimensions with offsets.
#define DIGITS(f) (f(0) + 100 * f(1) + 10000 * f(2))

size_t position(void) {
    size_t at = 0;
    for (uint d = get_work_dim(); d--;) at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    return at;
}

kernel void ids(global uint *ids, global uint *sizes) {
    size_t at = position();
    ids[3 * at] = DIGITS(get_global_id);
    ids[3 * at + 1] = DIGITS(get_local_id);
    ids[3 * at + 2] = DIGITS(get_group_id);
    if (at) return;
    sizes[0] = get_work_dim();
    sizes[1] = DIGITS(get_global_size);
    sizes[2] = DIGITS(get_local_size);
    sizes[3] = DIGITS(get_num_groups);
    sizes[4] = DIGITS(get_global_offset);
}

// It cannot see its groups, so the range may be cut up in any way; each work-item must still run once.
kernel void once(global uint *out) { out[position()] += DIGITS(get_global_id); }

// Whatever local size is picked, the functions agree with one another.
kernel void consistent(global uint *out) {
    uint d = get_global_id(0) % 3;
    size_t id = get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d);
    out[position()] = id + 1000 * get_num_groups(d) * get_local_size(d);
}
