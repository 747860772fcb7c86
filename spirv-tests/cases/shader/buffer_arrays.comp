// vulkan: 1.2
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 11) in;

layout(binding = 0) readonly buffer Lists { int values[]; } lists[3];
layout(binding = 1) uniform Scales { int by; } scales[2];
layout(binding = 2) writeonly buffer Results { int values[]; } results[2];

void main() {
    uint i = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
    int last = lists[nonuniformEXT(i % 3)].values[lists[nonuniformEXT(i % 3)].values.length() - 1];
    results[nonuniformEXT(i % 2)].values[i / 2] = last * scales[group].by + lists[2].values[i];
}
