// Components picked by name, by mask and by a run-time index.

kernel void named(global const int8 *in, global int8 *out) {
    size_t i = get_global_id(0);
    int8 v = in[i];
    v.s07 = v.s70;
    v.odd.lo += v.even.hi;
    if (v.s2 > 0) v.s246 = (int3)(v.s55, 9);
    out[i] = (int8)(v.hi.wzyx, v.lo);
}

// Only the low bits of a mask count.
kernel void shuffles(global const short4 *in, global const ushort8 *masks, global short8 *one, global short8 *two) {
    size_t i = get_global_id(0);
    one[i] = shuffle(in[i], masks[i]);
    two[i] = shuffle2(in[i], in[i + 1], masks[i]);
}

kernel void indexed(global const float4 *in, global float4 *out, int uniform) {
    size_t i = get_global_id(0);
    float4 v = in[i];
    v[i % 4] = v[i / 4 % 4] + 100.0f;
    v[uniform] -= v[3 - uniform];
    out[i] = v;
}

// select reads the top bit of a vector's component, but the whole of a scalar.
kernel void selects(global const int4 *in, global int4 *out) {
    size_t i = get_global_id(0);
    int4 a = in[i], b = in[i + 1], c = in[i + 2];
    out[3 * i] = select(a, b, c);
    out[3 * i + 1] = a > b && c ? bitselect(a, b, c) : !c;
    out[3 * i + 2] = (int4)(any(c), all(c.xy), select(a.x, b.x, c.x), any(c.z));
}
