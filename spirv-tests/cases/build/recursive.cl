// Calls that no optimiser can turn into a loop.
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

kernel void direct(global int *out) { *out = fibonacci(*out); }
