#version 450
layout(local_size_x = 15) in;

layout(binding = 0) readonly buffer Vectors { vec4 vectors[]; };
layout(binding = 1) readonly buffer Words { uint words[]; };
layout(binding = 2) writeonly buffer Packed { uint narrowed[][7]; };
layout(binding = 3) writeonly buffer Unpacked { vec4 widened[][4]; };

void main() {
    uint i = gl_GlobalInvocationID.x, word = words[i];
    vec4 v = vectors[i];
    uvec2 bits = unpackDouble2x32(double(v.x));
    narrowed[i] = uint[](packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xy), packSnorm2x16(v.zw), packHalf2x16(v.xz),
                         bits.x, bits.y);
    widened[i] = vec4[](unpackUnorm4x8(word), unpackSnorm4x8(word), vec4(unpackUnorm2x16(word), unpackSnorm2x16(word)),
                        vec4(unpackHalf2x16(word), packDouble2x32(uvec2(word, 0x40000000 + i)), 0));
}
