// Formats that do not suit their arguments.
kernel void misprint(int x, int2 pair) {
    printf("%d and %d\n", x);
    printf("%f", x);
    printf("%v4hld", pair);
    printf("%*d", 3, x);
    printf("%5000d", x);
}
