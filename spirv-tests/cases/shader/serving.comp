// vulkan: 1.1
// Each turn of these loops serves the invocations that share a key, which then leave.
// no-route glslc: its optimiser moves what comes before a `break` out of the loop
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 16) in;

layout(binding = 0) readonly buffer Keys { int keys[]; };
layout(binding = 1) writeonly buffer Results { ivec2 results[]; };

int peers(int key) {
    for (;;) {
        if (subgroupBroadcastFirst(key) == key) return subgroupAdd(1);
    }
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    for (;;) {
        if (subgroupBroadcastFirst(keys[i]) == keys[i]) {
            results[i].x = subgroupExclusiveAdd(1);
            break;
        }
    }
    results[i].y = peers(keys[i]);
}
