// The functions whose results Vulkan fixes, for the three floating-point types.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 17) in;

layout(binding = 0) readonly buffer Pairs { vec2 pairs[]; };
layout(binding = 1) writeonly buffer Halves { float16_t halves[]; };
layout(binding = 2) writeonly buffer Singles { float singles[]; };
layout(binding = 3) writeonly buffer Doubles { double doubles[]; };

#define ALL(T, results) {                                                  \
    T x = T(pair.x), y = T(pair.y), whole;                                 \
    uint at = 20 * gl_GlobalInvocationID.x;                                \
    int exponent;                                                          \
    results[at++] = roundEven(x);                                          \
    results[at++] = round(x + T(0.0625));                                  \
    results[at++] = trunc(x);                                              \
    results[at++] = floor(x);                                              \
    results[at++] = ceil(x);                                               \
    results[at++] = fract(x);                                              \
    results[at++] = abs(x);                                                \
    results[at++] = sign(x);                                               \
    results[at++] = min(x, y);                                             \
    results[at++] = max(x, y);                                             \
    results[at++] = clamp(x, -abs(y), abs(y));                             \
    results[at++] = mix(x, y, T(0.25));                                    \
    results[at++] = step(y, x);                                            \
    results[at++] = fma(x, y, T(3));                                       \
    results[at++] = mod(x, y);                                             \
    results[at++] = modf(x, whole);                                        \
    results[at++] = whole;                                                 \
    results[at++] = frexp(x, exponent);                                    \
    results[at++] = T(exponent);                                           \
    results[at++] = ldexp(y, exponent - 2);                                \
}

void main() {
    vec2 pair = pairs[gl_GlobalInvocationID.x];
    ALL(float16_t, halves)
    ALL(float, singles)
    ALL(double, doubles)
}
