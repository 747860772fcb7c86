// no-route clang22: in the initialiser &seeds[1] it writes the offset in bytes where the index belongs
// cl-std: CL2.0
// Global variables at program scope, which keep their values from one launch to the next.
global int totals[21];
global int seeds[3] = {10, 20, 30};
global int *global middle = &seeds[1];

kernel void accumulate(global int *out) {
    int i = get_global_id(0);
    totals[i] += i + middle[i % 3 - 1];
}

kernel void report(global int *out) {
    static global int launches[21] = {5};
    int i = get_global_id(0);
    out[i] = 100 * totals[20 - i] + ++launches[i];
}
