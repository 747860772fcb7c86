// vulkan: 1.2
// A value goes down the group, from one invocation that waits to the next, through each kind of coherent memory.
// no-route glslc: its optimiser removes a loop that only reads coherent memory
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 20) in;

layout(buffer_reference) volatile buffer Pointed { int value; };
layout(binding = 0) coherent buffer Bound { int bound, result; };
layout(binding = 1, r32i) coherent uniform iimage1D texels;
layout(push_constant) uniform Pushed { Pointed pointed; };

void main() {
    uint i = gl_LocalInvocationIndex;
    if (i == 0) {
        while (imageLoad(texels, 0).x == 0) {}
        result = imageLoad(texels, 0).x + 1;
    } else if (i == 1) {
        while (pointed.value == 0) {}
        imageStore(texels, 0, ivec4(pointed.value + 1));
    } else if (i == 2) {
        while (bound == 0) {}
        pointed.value = bound + 1;
    } else if (i == 19) {
        bound = 1;
    }
}
