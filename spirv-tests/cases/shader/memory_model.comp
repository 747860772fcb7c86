// vulkan: 1.2
// Under Vulkan's memory model, the group that finishes last adds up what the others have left.
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 12) in;

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) queuefamilycoherent buffer Sums { int finished, total, partial[]; };
shared int staged[12];

void main() {
    staged[gl_LocalInvocationIndex] = values[gl_GlobalInvocationID.x];
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    if (gl_LocalInvocationIndex != 0) return;
    int sum = 0;
    for (int k = 0; k < 12; k++) sum += staged[k];
    partial[gl_WorkGroupID.x] = sum;
    int before = atomicAdd(finished, 1, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    if (before + 1 < gl_NumWorkGroups.x) return;
    sum = 0;
    for (int k = 0; k <= before; k++) sum += partial[k];
    atomicStore(total, sum, gl_ScopeQueueFamily, 0, gl_SemanticsRelaxed);
}
