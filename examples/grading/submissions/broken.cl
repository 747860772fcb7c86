// Half of it is CUDA.
#include "assignment.h"

kernel void window(global const int *in, global int *out, int n) {
    int i = get_global_id(0), sum = 0;
    if (i >= n)
        return;
    __syncthreads();
    out[i] = sum;
}
