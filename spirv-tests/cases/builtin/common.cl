// Common and geometric built-ins.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(value) *out = (value), out += n

// The scalar arguments are spread over the vector.
kernel void common(global const float2 *left, global const float2 *right, global float2 *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    float2 a = left[i], b = right[i];
    out += i;
    PUT(clamp(a, -2.0f, 3.0f)), PUT(min(a, b)), PUT(max(a, 1.0f)), PUT(mix(a, b, 0.25f)), PUT(step(a, b));
    PUT(smoothstep(-4.0f, 4.0f, a)), PUT(sign(a)), PUT(degrees(a)), PUT(radians(a));
}

#define GEOMETRIC(T)                                                                          \
    kernel void geometric_##T(global const T##4 *in, global T *out) {                         \
        size_t i = get_global_id(0), n = get_global_size(0);                                  \
        T##4 a = in[i], b = in[i + 1], crossed = cross(a, b);                                 \
        out += i;                                                                             \
        PUT(dot(a, b)), PUT(dot(a.x, b.x)), PUT(length(a.xyz)), PUT(distance(a.xy, b.xy));    \
        PUT(normalize(a).z), PUT(crossed.x), PUT(crossed.w), PUT(cross(a.xyz, b.xyz).z);      \
    }

GEOMETRIC(float)
GEOMETRIC(double)

// The squares overflow or underflow, and the results do not.
kernel void extreme_lengths(global const float2 *in, global float *out) {
    size_t i = get_global_id(0), n = get_global_size(0);
    out += i;
    PUT(length(in[i])), PUT(normalize(in[i]).x), PUT(hypot(in[i].x, in[i].y));
}
