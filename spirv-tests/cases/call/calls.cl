// Calls that survive into the module, from code that only some work-items reach.
#define CALLED __attribute__((noinline))

CALLED int first_above(global const int *values, int from, int bound) {
    for (int k = from; k < from + 6; k++)
        if (values[k] > bound) return k;
    return -1;
}

// One function with several returns, called with uniform and with varying arguments.
kernel void returns(global const int *in, global int *out) {
    int i = get_global_id(0), found = first_above(in, 2, 50);
    if (i % 3) found += 100 * first_above(in, i, first_above(in, i + 1, 70) < 0 ? 0 : 60);
    out[i] = found;
}

CALLED void order(int *low, int *high) {
    if (*low <= *high) return;
    int kept = *low;
    *low = *high;
    *high = kept;
}

CALLED void sort(int *a, int *b, int *c) { order(a, b), order(b, c), order(a, b); }

kernel void by_pointer(global const int *in, global int *out) {
    int i = get_global_id(0), a = in[i], b = in[i + 1], c = in[i + 2];
    sort(&a, &b, &c);
    order(&a, &a);
    order(i & 1 ? &c : &b, &a);
    out[i] = a * 40000 + b * 200 + c;
}

CALLED int from_neighbour(local int *shared, int value) {
    shared[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = shared[(get_local_id(0) + 1) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void inner(global int *out, int value) { out[get_global_id(0)] += value; }

// A barrier in a function that is called twice, and a kernel that is called as a function.
kernel void outer(global const int *in, global int *out, local int *shared) {
    int once = from_neighbour(shared, in[get_global_id(0)]);
    inner(out, once + 2 * from_neighbour(shared, once));
}
