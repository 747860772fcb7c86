// no-route clang22: it takes the signedness of a saturating conversion's operand to be the opposite of the result's
// Saturating conversions between integers.
#define PUT(value) *out = (value), out += n
#define SATURATE(T)                                                                                        \
    kernel void from_##T(global const T *in, global long *out) {                                           \
        size_t i = get_global_id(0), n = get_global_size(0);                                               \
        T x = in[i];                                                                                       \
        out += i;                                                                                          \
        PUT(convert_char_sat(x)), PUT(convert_uchar_sat(x)), PUT(convert_short_sat(x));                    \
        PUT(convert_ushort_sat(x)), PUT(convert_int_sat(x)), PUT(convert_uint_sat(x));                     \
        PUT(convert_long_sat(x)), PUT(convert_ulong_sat(x));                                               \
    }

SATURATE(short)
SATURATE(uint)
SATURATE(long)
SATURATE(ulong)
