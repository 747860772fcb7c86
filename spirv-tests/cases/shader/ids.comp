// vulkan: 1.3
// From SPIR-V 1.6 on, the group's size is given by `LocalSizeId`.
#version 450
layout(local_size_x = 3, local_size_y_id = 4, local_size_z = 2) in;

layout(binding = 0) writeonly buffer Results { uvec4 results[]; };

uint digits(uvec3 id) { return id.x + 10 * id.y + 100 * id.z; }

void main() {
    uvec3 id = gl_GlobalInvocationID, size = gl_NumWorkGroups * gl_WorkGroupSize;
    results[(id.z * size.y + id.y) * size.x + id.x] =
        uvec4(digits(gl_LocalInvocationID), digits(gl_WorkGroupID), digits(size), gl_LocalInvocationIndex);
}
