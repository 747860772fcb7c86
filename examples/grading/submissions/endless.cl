// The loop never counts.
#include "assignment.h"

kernel void window(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    int k = 0;
    while (k < WINDOW)
        sum += in[i + k];
    out[i] = sum;
}
