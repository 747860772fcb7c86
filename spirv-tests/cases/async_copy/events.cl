// no-route clang22: it declares an array of events as one event, and then writes past it
// One wait for an array of events.
kernel void events(global const int *left, global const int *right, global int *out) {
    local int a[9], b[9];
    size_t start = 9 * get_group_id(0), me = get_local_id(0);
    event_t both[2] = {async_work_group_copy(a, left + start, 9, 0), async_work_group_copy(b, right + start, 9, 0)};
    wait_group_events(2, both);
    out[start + me] = a[8 - me] * b[me];
}
