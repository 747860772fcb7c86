// Arithmetic that the engine does in other ways than it is written.

#define BY(n) *at++ = a / n, *at++ = a % n, *at++ = (a >> 1) / n, *at++ = (a & 0xffff) / n, *at++ = (int)a / (int)n;
kernel void by_constants(global const uint *in, global uint *out) {
    uint a = in[get_global_id(0)];
    global uint *at = out + 30 * get_global_id(0);
    BY(3u) BY(7u) BY(255u) BY(641u) BY(0x7fffffffu) BY(0x80000001u)
}

// Each comparison of an id with a bound that falls inside a chunk.
kernel void bounded(global int *out, int bound) {
    int i = get_global_id(0);
    uint u = i;
    if (i < bound) out[i] += 1;
    if (i <= bound) out[i] += 10;
    if (i == bound) out[i] += 100;
    if (u != bound) out[i] += 1000;
    if (u > (uint)bound) out[i] += 10000;
    if (u >= (uint)bound) out[i] += 100000;
}

// A uniform product wraps at 32 bits before it is widened, so it must not merge into the 64-bit sum.
kernel void widened(global ulong *out, uint a, uint b, ulong c) {
    out[0] = (ulong)(a * b) + c;
    out[1] = (ulong)(a << 1) + c;
}
