// Vectors in memory. vload3 steps by three elements, and an array of 3-vectors by four.

kernel void unaligned(global const uchar *bytes, constant float *reals, global uchar *copy, global float *triples) {
    size_t i = get_global_id(0);
    vstore16(vload16(i, bytes + 1).sfedcba9876543210, i, copy + 3);
    vstore3(vload3(i, reals + 1).zxy + vload2(0, reals + i).xyx, i, triples + 2);
}

kernel void three(global const int3 *in, global int *out, local int3 *shared) {
    size_t i = get_global_id(0), me = get_local_id(0);
    int3 mine[2] = {in[i], in[i].zyx * 2};
    shared[me] = mine[i & 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore3(shared[get_local_size(0) - 1 - me] + (int)sizeof(mine), i, out);
}

// A vector goes through a private array at varying offsets, and then one component is overwritten in place.
kernel void staged(global const long *in, global long2 *out) {
    size_t i = get_global_id(0);
    long staging[5];
    vstore4(vload4(0, in + i), 0, staging + 1);
    staging[0] = 5;
    out[i] = vload2(i & 1, staging + (i >> 1 & 1));
    if (i % 3 == 0) out[i].y = -1;
}
