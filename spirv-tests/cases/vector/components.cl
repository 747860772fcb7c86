// cl-std: CL2.0
// Work-items that share a vector in memory, each with its own components. Compilers load and store all of the vector.

kernel void indexed(global int4 *p, global uchar4 *bytes) {
    uint i = get_global_id(0);
    p[i / 4][i % 4] += i;
    bytes[i / 4][i % 4] = i;
}

kernel void named(global int4 *p, global short4 *shorts) {
    int i = get_global_id(0), me = get_local_id(0), group = get_group_id(0);
    global int4 *own = p + group;
    if (me == 0) own->wx += (int2)(100, 200);
    else if (me == 1) own->y++;
    else own->z = i;
    if (me == 0) shorts[group].even = (short2)(i, -i);
    if (me == 1) shorts[group].odd *= (short)2;
}

// An optimiser keeps the vector in a register for the whole loop.
kernel void summed(global int4 *p, global int4 *q, int turns) {
    uint i = get_global_id(0);
    for (int turn = 0; turn < turns; turn++) p[i / 4][i % 4] += turn * i;
    if (i % 4 == 0)
        for (int turn = 0; turn < turns; turn++) q[i / 4].x = q[i / 4].x * 3 + turn;
    if (i % 4 == 1)
        for (int turn = 0; turn < turns; turn++) q[i / 4].hi = q[i / 4].hi * 2 + turn;
}

__attribute__((noinline)) void put(float3 *vector, int index, float value) { (*vector)[index] = value; }

kernel void spaces(global float3 *out, volatile global uchar2 *flags) {
    local float3 shared[2];
    int me = get_local_id(0), group = get_group_id(0), row = me > 2, column = me - 3 * row;
    put(shared + row, column, me + 10 * group);
    barrier(CLK_LOCAL_MEM_FENCE);
    put(out + 2 * group + row, column, shared[1 - row][column]);
    if (me == 0) flags[group].x = 1;
    if (me == 1) flags[group].y += 2;
}

// The second vector of each buffer has only two components.
kernel void cut_short(global int4 *p, global uchar4 *bytes, volatile global int4 *watched, int one) {
    p[1].x = p[1].y + bytes[1].y;
    p[1][one] += bytes[1][one - 1];
    bytes[1].lo = bytes[0].hi;
    watched[1].y = watched[1].x;
}

// These do put an old value back. The first two pointers lead to the same memory.
kernel void restored(global int4 *p, global int *same, global int4 *q) {
    int i = get_global_id(0);
    int4 old = p[i];
    same[4 * i + 1] = -1;
    old.x = same[4 * i + 2] + 1000;
    p[i] = old;

    old = q[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
    q[i ^ 1].y = -1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    old.z = i;
    q[i] = old;
}

// Each vector takes the components of the one before it.
kernel void shifted(global int4 *p, int count) {
    int4 before = -1;
    for (int i = 0; i < count; i++) {
        int4 old = p[i];
        before.x = i;
        p[i] = before;
        before = old;
    }
}
