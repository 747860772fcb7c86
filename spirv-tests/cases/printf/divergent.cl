// Calls that only some work-items make.
kernel void divergent(global int *status) {
    int i = get_global_id(0);
    for (int turn = 0; turn < i % 3; turn++) status[i] = printf("item %d turn %d\n", i, turn);
    if (i > 30) printf("the same for all\n");
}
