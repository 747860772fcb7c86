// cl-std: CL2.0
// no-route clang22: it emits OpDot, which is for floats and has no sign
// spirv-ext: SPV_KHR_integer_dot_product
// Integer dot products.
#define PUT(value) *out = (value), out += get_global_size(0)

kernel void products(global const uint *a, global const uint *b, global uint *out) {
    uint x = a[get_global_id(0)], y = b[get_global_id(0)];
    out += get_global_id(0);
    PUT(dot(as_uchar4(x), as_uchar4(y))), PUT(dot(as_char4(x), as_char4(y))), PUT(dot(as_uchar4(x), as_char4(y)));
    PUT(dot_acc_sat(as_char4(x), as_uchar4(y), (int)x)), PUT(dot_acc_sat(as_uchar4(x), as_uchar4(y), y));
    PUT(dot_4x8packed_su_int(x, y)), PUT(dot_acc_sat_4x8packed_ss_int(x, y, (int)x));
}
