#version 450
layout(local_size_x = 21) in;

layout(binding = 0) readonly buffer Pairs { vec2 pairs[]; };
layout(binding = 1) writeonly buffer Strict { float strict[][6]; };
layout(binding = 2) writeonly buffer Loose { float loose[][17]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float x = pairs[i].x, size = pairs[i].y, part = x / 8;
    strict[i] = float[](exp(x), exp2(x), log(size), log2(size), sqrt(size), inversesqrt(size));
    loose[i] = float[](sin(x), cos(x), tan(x), asin(part), acos(part), atan(x), atan(x, size - 16), sinh(x), cosh(x),
                       tanh(x), asinh(x), acosh(size + 1), atanh(part), pow(size, x), radians(x), degrees(x),
                       smoothstep(-4, 4, x));
}
