// The firmware is built without the `printf` feature.
kernel void greet(void) { printf("hello\n"); }
