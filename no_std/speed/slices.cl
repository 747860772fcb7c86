// Kernels that are hard to cut into short slices. Each takes one buffer with a word for every work-item.

#define TWICE(x) x x
#define TIMES_16(x) TWICE(TWICE(TWICE(TWICE(x))))

// No loop, and so no back edge to stop at.
kernel void straight(global uint *data) {
    uint x = data[get_global_id(0)];
    TIMES_16(TIMES_16(x = (x ^ x >> 7) * 77 + 1;))
    data[get_global_id(0)] = x;
}

// As little as a chunk can do, so that starting chunks is most of the work.
kernel void brief(global uint *data) {}

// The costliest operations, on the operands that take them longest.
kernel void maths(global uint *data) {
    float x = data[get_global_id(0)] % 97 + 1.5f;
    float sum = pow(x, 0.3f) + tgamma(-x / 3) + lgamma(-x / 3) + tan(x * 1e30f) + erfc(x / 20) + fma(x, x, 1e-9f);
    data[get_global_id(0)] = as_uint(sum + fmod(x * 1e35f, x * 1e-35f));
}

kernel void wide(global uint *data) {
    ulong x = data[get_global_id(0)] * 0x9e3779b97f4a7c15;
    if (x < 1ul << 63) x = mul_hi(x, x) / (x >> 40 | 1) + (ulong)(float)x;
    data[get_global_id(0)] = x ^ x >> 32;
}

// Accesses that are made a lane at a time.
kernel void scattered(global uint *data) {
    uint me = get_global_id(0), middle = get_global_size(0) / 2, table[4] = {0};
    table[data[middle + me * 37 % middle] % 4] = me;
    atomic_add(data + me / 2, table[me % 4]);
}

// Memory that has to be zeroed for each chunk.
kernel void roomy(global uint *data) {
    local uint shared[1000];
    uint me = get_global_id(0), own[200];
    own[data[me] % 200] = shared[data[me] % 1000] + 1;
    data[me] = own[me % 200];
}

kernel void together(global uint *data) {
    local uint counts[2];
    uint me = get_local_id(0), x = data[get_global_id(0)];
    for (uint turn = 0; turn < me % 5; turn++) x = x % 3 ? x + turn : x / 3;
    atomic_inc(counts + x % 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = counts[me % 2] + sub_group_scan_inclusive_add(x);
}
