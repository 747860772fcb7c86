#define GROUP 16

kernel void rank(global const int *scores, global int *ranks) {
    local int shared[GROUP];
    int i = get_global_id(0), l = get_local_id(0);
    shared[l] = scores[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    int lower = 0;
    for (int k = 0; k < GROUP; k++)
        lower += shared[k] < shared[l];
    ranks[i] = lower;
}
