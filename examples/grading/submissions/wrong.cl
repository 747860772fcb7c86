// The window is one element short.
#include "assignment.h"

kernel void window(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    for (int k = 1; k < WINDOW; k++)
        sum += in[i + k];
    out[i] = sum;
}
