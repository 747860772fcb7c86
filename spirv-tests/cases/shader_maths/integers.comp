#version 450
layout(local_size_x = 61) in;

layout(binding = 0) readonly buffer Pairs { ivec2 pairs[]; };
layout(binding = 1) writeonly buffer Results { int results[]; };

#define PUT(value) results[at++] = int(value)

void main() {
    uint i = gl_GlobalInvocationID.x, at = 24 * i;
    int a = pairs[i].x, b = pairs[i].y, offset = int(i % 33), count = int(i * 7 % (33 - offset)), high, low;
    uint x = uint(a), y = uint(b), upper, lower;
    PUT(abs(a));
    PUT(sign(a));
    PUT(min(a, b));
    PUT(max(a, b));
    PUT(min(x, y));
    PUT(max(x, y));
    PUT(clamp(a, -5, 1000));
    PUT(clamp(x, 5u, 0x90000000u));
    PUT(findLSB(a));
    PUT(findMSB(a));
    PUT(findMSB(x));
    PUT(bitCount(a));
    PUT(bitfieldReverse(a));
    PUT(bitfieldExtract(a, offset, count));
    PUT(bitfieldExtract(uvec2(y, x), offset, count).y);
    PUT(bitfieldInsert(a, b, offset, count));
    PUT(uaddCarry(x, y, upper));
    PUT(upper);
    PUT(usubBorrow(x, y, upper));
    PUT(upper);
    umulExtended(x, y, upper, lower);
    imulExtended(a, b, high, low);
    PUT(upper);
    PUT(lower);
    PUT(high);
    PUT(low);
}
