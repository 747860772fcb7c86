// vulkan: 1.2
// 8-, 16- and 64-bit integers, in storage, in a uniform block and in push constants.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 13) in;

layout(binding = 0) buffer Bytes { i8vec3 bytes[]; };
layout(binding = 1) buffer Shorts { uint16_t shorts[]; };
layout(binding = 2) buffer Longs { int64_t longs[]; };
layout(binding = 3) uniform Small { uint8_t shift; int8_t addend; };
layout(push_constant) uniform Factors { uint16_t narrow; int64_t wide; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    i8vec3 three = bytes[i];
    bytes[i] = abs(three.zxy + addend) >> shift;
    longs[i] = max(longs[i] * wide, int64_t(three.x)) / 7 + sign(longs[i]);
    shorts[i] = min(shorts[i] * narrow, pack16(u8vec2(three.xy))) + uint16_t(three.z);
}
