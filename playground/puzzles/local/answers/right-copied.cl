#define GROUP 16

kernel void rank(global const int *scores, global int *ranks) {
    local int block[GROUP];
    event_t copy = async_work_group_copy(block, scores + get_group_id(0) * GROUP, GROUP, 0);
    int mine = scores[get_global_id(0)], place = GROUP;
    wait_group_events(1, &copy);
    for (int other = GROUP; other-- > 0;)
        if (block[other] >= mine)
            place--;
    ranks[get_global_id(0)] = place;
}
