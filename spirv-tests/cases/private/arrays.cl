// Private arrays under each kind of index.

// Short constant loops, which an optimiser can turn into registers.
kernel void constant_index(global const int *in, global int *out) {
    int i = get_global_id(0), grid[3][4], sum = 0;
    for (int k = 0; k < 12; k++) grid[k / 4][k % 4] = in[i + k];
    if (i & 1) grid[1][2] = grid[2][1];
    for (int row = 2; row >= 0; row--)
        for (int column = row; column < 4; column++) sum = sum * 3 + grid[row][column];
    out[i] = sum;
}

kernel void uniform_index(global const int *in, global int *out, int n, int pick) {
    int i = get_global_id(0);
    long running[10];
    for (int k = 0; k < n; k++) running[k] = in[i + k] + (k ? running[k - 1] : 0);
    if (i % 3) running[pick] = -i;
    out[i] = running[pick] * 1000 + running[n - 1];
}

kernel void insertion_sort(global const int *in, global char *out) {
    int i = get_global_id(0);
    char kept[7];
    for (int k = 0; k < 7; k++) {
        int at = k;
        for (; at > 0 && kept[at - 1] > in[i + k]; at--) kept[at] = kept[at - 1];
        kept[at] = in[i + k];
    }
    for (int k = 0; k < 7; k++) out[7 * i + k] = kept[k];
}

// A walk of a binary tree, whose stack has a different depth in every lane.
kernel void stack(global uint *out) {
    uint i = get_global_id(0), hash = 0, depth = 1;
    struct { ushort node; uchar level; } pending[8] = {{1, 0}};
    while (depth) {
        uint node = pending[--depth].node, level = pending[depth].level;
        hash = hash * 7 + node + level;
        for (uint child = 2 * node; child <= min(2 * node + 1, i); child++)
            pending[depth].node = child, pending[depth++].level = level + 1;
    }
    out[i] = hash;
}
