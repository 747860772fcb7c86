// vulkan: 1.2
// Several variables on one binding: what is stored through one is loaded through another.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 9) in;

layout(binding = 0) coherent buffer Words { uint words[]; };
layout(binding = 0) coherent buffer Quads { uvec4 quads[]; };
layout(binding = 0) coherent buffer Bytes { uint8_t bytes[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint before = words[4 * i + 1];
    bytes[16 * i + 5] = uint8_t(i);
    uint after = words[4 * i + 1];
    quads[i].w = before ^ after;
    sums[i] = words[4 * i + 3] + quads[i].x;
}
