// Values that change width, where a stale or a missing upper half would show.
#define PUT(value) *out = (value), out += n

kernel void joined(global const int *left, global const int *right, global long *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    int a = left[i], b = right[i];
    out += i;
    PUT(upsample((char)a, (uchar)b)), PUT(upsample((ushort)a, (ushort)b)), PUT(upsample(a, (uint)b));
    PUT(mul24(a >> 8, b >> 24)), PUT(mad24((uint)a >> 8, (uint)b >> 8, (uint)a));
    PUT((long)a * b), PUT((ulong)(uint)a * (uint)b), PUT((char)a + (ushort)b), PUT((uint)(short)a);
}

// Each of these looks like index arithmetic that would fit 32 bits, and does not.
kernel void wide_indices(global ulong *out, uint start, ulong stride) {
    size_t i = get_global_id(0), n = get_global_size(0);
    uint wrapped = start + (uint)i;
    out += i;
    PUT(wrapped), PUT((int)(wrapped + 0x80000000u)), PUT((ulong)start + i), PUT(i * stride);
    PUT(i * stride >> 32), PUT((ulong)i - 9 < 20), PUT((long)i - 9 < 20), PUT((char)(i * 9)), PUT((ulong)i << 31);
}
