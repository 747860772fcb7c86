// The cycle goes through two functions.
int pong(int n);
__attribute__((noinline)) int ping(int n) { return n ? pong(n - 1) ^ pong(n / 2) : 1; }
__attribute__((noinline)) int pong(int n) { return n ? ping(n - 1) - ping(n / 3) : 2; }

kernel void mutual(global int *out) { *out = ping(*out); }
