// Trip counts from none to a few hundred, on 64-bit integers.
kernel void collatz(global uint *out) {
    uint steps = 0;
    for (ulong x = get_global_id(0) + 1; x != 1; steps++) x = x & 1 ? 3 * x + 1 : x >> 1;
    out[get_global_id(0)] = steps;
}
