// vulkan: 1.2
// In Vulkan's memory model `coherent` is said at each access, and not on the variable.
// no-route glslc: its optimiser removes a loop that only reads coherent memory
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 20) in;

layout(binding = 0) coherent buffer Bound { int bound, result; };

void main() {
    if (gl_LocalInvocationIndex == 0) {
        while (bound == 0) {}
        result = bound + 1;
    } else if (gl_LocalInvocationIndex == 19) {
        bound = 1;
    }
}
