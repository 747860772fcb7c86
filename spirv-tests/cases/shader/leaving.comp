// vulkan: 1.1
// What comes before a `break` runs with those that leave in that turn, and all meet again after the loop.
#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 32) in;

layout(binding = 0) readonly buffer Turns { int turns[]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[]; };

void main() {
    uint i = gl_GlobalInvocationID.x, together = 0;
    for (int turn = 0; turn < 9; turn++) {
        if (turn == turns[i]) {
            together = subgroupBallot(true).x;
            break;
        }
    }
    results[i] = uvec2(together, subgroupBallot(true).x);
}
