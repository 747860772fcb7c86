// The assignment: write
//
//     kernel void window(global const int *in, global int *out, int n)
//
// so that out[i] is in[i] + ... + in[i + WINDOW - 1] for each i below n. `in` has n + WINDOW - 1 elements. The groups have
// GROUP work-items, so the range may be longer than n. For full marks, read each element of `in` about once.

#define GROUP 64
#define WINDOW 8
