// Copies `count` elements to local memory, with the whole group.
void stage(local int *to, global const int *from, int count) {
    event_t copy = async_work_group_copy(to, from, count, 0);
    wait_group_events(1, &copy);
}
