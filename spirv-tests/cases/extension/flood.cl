// 64 bytes a work-item, in two calls. tests/printf.rs runs it past the limit on output.
kernel void flood(void) {
    printf("%63d", (int)get_global_id(0));
    printf("%c", '\n');
}
