// vulkan: 1.2
#version 450
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
layout(local_size_x = 19) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) buffer Single { float sum, least, most, exchanged, groups[]; };
layout(binding = 2) buffer Double { double wide_sum; };
shared float partial;

void main() {
    float value = values[gl_GlobalInvocationID.x];
    if (gl_LocalInvocationIndex == 0) partial = 0;
    barrier();
    atomicAdd(partial, value);
    atomicAdd(sum, value);
    atomicMin(least, value);
    atomicMax(most, value);
    atomicExchange(exchanged, 2.5);
    atomicAdd(wide_sum, double(value) * 4294967297.0lf);
    barrier();
    if (gl_LocalInvocationIndex == 0) groups[gl_WorkGroupID.x] = partial;
}
