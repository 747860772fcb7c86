// cl-std: CL2.0
// One pointer that is global in some lanes, local in others and private in the rest.
__attribute__((noinline)) void bump(int *value, int by) { *value += by; }

kernel void mixed(global int *data, global int *out) {
    local int shared[11];
    int i = get_global_id(0), me = get_local_id(0), own = 2000;
    shared[me] = 1000;
    int *any = i % 3 == 0 ? (int *)(data + i) : i % 3 == 1 ? (int *)(shared + me) : &own;
    bump(any, i);
    bump(&own, 1);
    out[i] = *any + 10000 * (shared[me] + own);
}

kernel void told_apart(global int *data, global int *out) {
    local int shared[11];
    int i = get_global_id(0), me = get_local_id(0), own = 3;
    shared[me] = 2;
    int *any = i % 3 == 0 ? (int *)(data + i) : i % 3 == 1 ? (int *)(shared + me) : &own;
    global int *as_global = to_global(any);
    local int *as_local = to_local(any);
    private int *as_private = to_private(any);
    out[i] = (as_global ? *as_global : 0) + (as_local ? 100 * *as_local : 0) + (as_private ? 1000 * *as_private : 0);
}
