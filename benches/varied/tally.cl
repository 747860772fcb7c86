// Global atomics, on scattered cells and on one.
kernel void tally(global const ushort *keys, global const uint *amounts, global uint *totals) {
    size_t i = get_global_id(0);
    atomic_add(totals + 1 + keys[i], amounts[i]);
    if (amounts[i] > 90) atomic_inc(totals);
}
