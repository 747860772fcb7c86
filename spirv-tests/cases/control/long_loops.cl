// Loops of which the engine runs many turns at once.

kernel void filter(global const int *table, global const uchar *text, global int *out, int n) {
    int i = get_global_id(0), products = 0, letters = 0;
    for (int k = 0; k < n; k++) products += table[i + k] * table[n - k];
    for (int k = n; k > 0; k--) letters += text[i + k];
    out[i] = products ^ letters;
}

// One work-item. The turns of the second loop each need the one before.
kernel void alone(global const int *table, global const uchar *text, global int *out, int n) {
    int copy[97], most = -99;
    for (int k = 0; k < n; k++) {
        copy[k] = table[k] * 3 + text[n - 1 - k];
        most = max(most, copy[k]);
    }
    for (int k = 1; k < n; k++) copy[k] += copy[k - 1];
    for (int k = 0; k < n; k++) out[k] = copy[k] - most;
}
