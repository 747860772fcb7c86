typedef struct {
    int key;
    float value;
} Pair;
typedef short q15;

kernel void scale(global const float *in, global float *out, float factor) {
    size_t i = get_global_id(0);
    out[i] = in[i] * factor;
}

kernel void widen(global const uchar4 *in, global uint4 *out) {
    out[get_global_id(0)] = convert_uint4(in[get_global_id(0)]);
}

kernel void mixed(global Pair *pairs, Pair first, q15 gain, int3 steps, local int *scratch) {
    *scratch = first.key * gain + steps.z;
    barrier(CLK_LOCAL_MEM_FENCE);
    pairs[0] = (Pair){*scratch, first.value};
}

// Names that Rust has uses for, and more parameters than a tuple has items.
kernel void match(global void *self, int self_, int Ok, int PROGRAM, int _, int A0, int i32, int a$b, int a_b,
                  int c, int d, int e, int f, int g) {
    *(global int *)self = self_ + Ok + PROGRAM + _ + A0 + i32 + 10 * a$b + 100 * a_b + c + d + e + f + 1000 * g;
}
