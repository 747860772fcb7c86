// The order of printed text, and formats that are chosen at run time.

kernel void order(void) {
    printf("%d,%d ", (int)get_global_id(0), (int)get_global_id(1));
    if (get_local_id(0) == 1) printf("%s ", get_local_id(1) ? "low" : "high");
    barrier(CLK_LOCAL_MEM_FENCE);
    printf("%c", 'a' + (int)get_local_id(0));
}

kernel void merged(void) {
    int i = get_global_id(0);
    printf(i % 2 ? "odd %d\n" : "even %03d\n", i);
}
