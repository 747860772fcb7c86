// Quotients and remainders. They take their operands in opposite orders, or LLVM would derive one from the other.
#define PUT(value) *out = (value), out += n
#define DIVISION(T)                                                                    \
    kernel void on_##T(global const T *left, global const T *right, global T *out) {   \
        size_t i = get_global_id(0), n = get_global_size(0);                           \
        T a = left[i], b = right[i];                                                   \
        out += i;                                                                      \
        PUT(a / b);                                                                    \
        PUT(b % a);                                                                    \
        PUT(as_##T(as_u##T(a) / as_u##T(b)));                                          \
        PUT(as_##T(as_u##T(b) % as_u##T(a)));                                          \
    }

DIVISION(char4)
DIVISION(short2)
DIVISION(int)
DIVISION(long)
