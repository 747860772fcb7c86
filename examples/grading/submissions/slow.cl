// Right, but it reads each element eight times.
#include "assignment.h"

kernel void window(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    for (int k = 0; k < WINDOW; k++)
        sum += in[i + k];
    out[i] = sum;
}
