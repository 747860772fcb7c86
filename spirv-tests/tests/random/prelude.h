/* What every random kernel may use. It is OpenCL C, or with HOST defined plain C that follows host.h. */

typedef struct {
    uchar a;
    uint b;
    short c[3];
    ulong d;
} Record;

#define DIVISIONS(type, least)                                                                 \
    static type div_##type(type a, type b) { return b == 0 || (a == least && b == -1) ? a : a / b; } \
    static type rem_##type(type a, type b) { return b == 0 || (a == least && b == -1) ? b : a % b; }
DIVISIONS(int, -2147483647 - 1)
DIVISIONS(uint, 1)
DIVISIONS(long, -9223372036854775807L - 1)
DIVISIONS(ulong, 1)

static uint stir(uint *cell, uint by) {
    for (uint k = 0; k < (by & 3); k++) {
        if (*cell % 5 == k) return by;
        *cell = *cell * 3 + k;
    }
    return *cell ^ by;
}

static Record swapped(Record r, uint by) {
    short first = r.c[0];
    r.c[0] = r.c[by % 3];
    r.c[by % 3] = first;
    r.d += by;
    return r;
}
