// vulkan: 1.2
// Blocks of shared memory have explicit layouts, and lie over one another.
#version 450
#extension GL_EXT_shared_memory_block : require
layout(local_size_x = 8) in;

layout(binding = 0) writeonly buffer Results { uint results[]; };
shared Words { uint words[16]; };
shared Pairs { layout(offset = 8) uvec2 pairs[7]; };

void main() {
    uint me = gl_LocalInvocationIndex;
    words[me] = gl_GlobalInvocationID.x;
    words[me + 8] = me * me;
    barrier();
    results[gl_GlobalInvocationID.x] = 100 * pairs[me % 7].x + pairs[me % 7].y;
}
