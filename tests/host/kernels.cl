typedef struct {
    char tag;
    float2 point;
    short weight;
} Mixed;

kernel void scale(global const float *in, global float *out, float factor) {
    size_t i = get_global_id(0);
    out[i] = in[i] * factor;
}

kernel void values(global float *out, int3 triple, Mixed mixed) {
    out[0] = triple.x + triple.y * 10 + triple.z * 100;
    out[1] = mixed.tag + mixed.point.x + mixed.point.y + mixed.weight;
}

kernel void bytes(global const uchar *in, global uint *out) {
    out[get_global_id(0)] = in[get_global_id(0)];
}

kernel void same(global int *a, global int *b, global int *answer) {
    *answer = a == b;
}

kernel void sums(global const uint *rounds, global uint *out) {
    uint sum = 0;
    for (uint k = 1; k <= rounds[get_global_id(0)]; k++) sum += k;
    out[get_global_id(0)] = sum;
}

kernel void forever(global volatile int *stop) {
    while (get_global_id(0) == 5 && !*stop) {}
}

kernel void groups(global uint *out, local uint *scratch) {
    scratch[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = get_local_size(0) * 1000 + scratch[get_local_size(0) - 1 - get_local_id(0)];
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void quartets(global uint *out) {
    out[get_global_id(0)] = get_group_id(0);
}

kernel void tally(global uint *total) {
    for (int k = 0; k < 50; k++) atomic_inc(total);
}
