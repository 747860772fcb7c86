// A private array under varying indices.
kernel void median(global const int *in, global int *out) {
    int i = get_global_id(0), sorted[9];
    for (int k = 0; k < 9; k++) {
        int value = in[i + k], at = k;
        for (; at > 0 && sorted[at - 1] > value; at--) sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    out[i] = sorted[4];
}
