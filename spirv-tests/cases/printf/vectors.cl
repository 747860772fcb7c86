// Vector specifiers and strings.
kernel void vectors(int4 whole, float2 real) {
    printf("%v4hld %#v4hhx %.1v2hlf %v3ld\n", whole, convert_uchar4(whole), real, (long3)(whole.w, whole.z, whole.y));
    printf("%s [%8s] [%-8.3s]\n", "plain", "right", "leftmost");
}
