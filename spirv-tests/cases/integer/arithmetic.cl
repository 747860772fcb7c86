// Operators on edge values. C widens narrow scalars to int first, so only vectors reach the 8- and 16-bit instructions.
#define PUT(value) *out = (value), out += n
#define ARITHMETIC(T)                                                                  \
    kernel void on_##T(global const T *left, global const T *right, global T *out) {   \
        size_t i = get_global_id(0), n = get_global_size(0);                           \
        T a = left[i], b = right[i];                                                   \
        u##T ua = as_u##T(a), ub = as_u##T(b);                                         \
        out += i;                                                                      \
        PUT(as_##T((u##T)(ua + ub)));                                                  \
        PUT(as_##T((u##T)(ua - ub)));                                                  \
        PUT(as_##T((u##T)(ua * ub)));                                                  \
        PUT((a & ~b) ^ (b | (T)5));                                                    \
        PUT(as_##T((u##T)(ua << ub)));                                                 \
        PUT(a >> b);                                                                   \
        PUT(as_##T((u##T)(ua >> ub)));                                                 \
        PUT(a < b);                                                                    \
        PUT(ua <= ub);                                                                 \
        /* The carry out of a narrow sum must be gone before the shift reads it. */    \
        PUT(as_##T((u##T)((u##T)(ua + ub) >> (u##T)1)));                               \
    }

ARITHMETIC(char)
ARITHMETIC(char4)
ARITHMETIC(short2)
ARITHMETIC(int)
ARITHMETIC(long)
