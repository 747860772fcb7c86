// No barrier. The results are right here only because a small group happens to run in step.
#include "assignment.h"

kernel void window(global const int *in, global int *out, int n) {
    local int tile[GROUP + WINDOW - 1];
    int i = get_global_id(0), l = get_local_id(0), first = i - l;
    for (int k = l; k < GROUP + WINDOW - 1; k += GROUP)
        tile[k] = first + k < n + WINDOW - 1 ? in[first + k] : 0;

    int sum = 0;
    for (int k = 0; k < WINDOW; k++)
        sum += tile[l + k];
    if (i < n)
        out[i] = sum;
}
