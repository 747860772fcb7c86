// Loads that are scattered over a large table.
kernel void search(global const uint *sorted, global const uint *keys, global uint *out, uint count) {
    uint key = keys[get_global_id(0)], low = 0, high = count;
    while (low < high) {
        uint middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    out[get_global_id(0)] = low;
}
