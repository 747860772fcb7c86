// vulkan: 1.1
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 3) in;

layout(binding = 0) readonly buffer Values { float values[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i != 1) debugPrintfEXT("%u: %d %x %.2f (%v2f)\n", i, -int(i), 250 + i, values[i], vec2(values[i], 1));
}
