// Constant variables at program scope, one of which points at others.
typedef struct { char tag; long wide; float2 pair; } Entry;

constant uchar squares[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100};
constant uchar word[] = "spirloom";
constant short mostly_zero[2][9] = {{0}, {0, 0, -7}};
constant Entry entries[] = {{-1, 1L << 40, (float2)(1, 2)}, {2, -5, (float2)(3, 4)}};
constant uchar *constant tables[] = {squares, word + 2, &squares[5]};

kernel void constants(global long *out, int uniform) {
    size_t i = get_global_id(0);
    constant Entry *entry = entries + (i & 1);
    out[3 * i] = squares[i % 11] + 1000 * squares[uniform] + mostly_zero[i & 1][i % 9];
    out[3 * i + 1] = entry->tag + entry->wide + (int)entry->pair.y;
    out[3 * i + 2] = tables[i % 3][i % 5];
}
