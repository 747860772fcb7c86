// cl-std: CL2.0
// The integer built-ins that every type has.
#define PUT(value) *out = (value), out += n
#define BUILTINS(T)                                                                    \
    kernel void on_##T(global const T *left, global const T *right, global T *out) {   \
        size_t i = get_global_id(0), n = get_global_size(0);                           \
        T a = left[i], b = right[i], c = ~a;                                           \
        out += i;                                                                      \
        PUT(as_##T(abs(a))), PUT(as_##T(abs_diff(a, b)));                              \
        PUT(add_sat(a, b)), PUT(sub_sat(a, b)), PUT(hadd(a, b)), PUT(rhadd(a, b));     \
        PUT(clamp(c, min(a, b), max(a, b)));                                           \
        PUT(mul_hi(a, b)), PUT(mad_hi(a, b, c)), PUT(mad_sat(a, b, c));                \
        PUT(rotate(a, b)), PUT(clz(b)), PUT(ctz(a)), PUT(popcount(a));                 \
    }

BUILTINS(char4)
BUILTINS(uchar)
BUILTINS(short)
BUILTINS(ushort2)
BUILTINS(int)
BUILTINS(uint)
BUILTINS(long)
BUILTINS(ulong)
