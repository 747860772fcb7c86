// vulkan: 1.2
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 19) in;

layout(binding = 0) readonly buffer Values { int values[]; };
layout(binding = 1) buffer Signed { int sum, least, most, product, groups[]; };
layout(binding = 2) buffer Unsigned { uint all_of, any_of, odd_of, highest, exchanged; };
layout(binding = 3) buffer Long { int64_t long_sum, long_least; };
shared int partial;

void main() {
    int value = values[gl_GlobalInvocationID.x];
    if (gl_LocalInvocationIndex == 0) partial = 0;
    barrier();
    atomicAdd(partial, value);
    atomicAdd(sum, value);
    atomicMin(least, value);
    atomicMax(most, value);
    for (int seen = 1, was; (was = atomicCompSwap(product, seen, seen * (value | 1))) != seen;) seen = was;
    atomicAnd(all_of, uint(value) | 0xf0u);
    atomicOr(any_of, uint(value) & 0xf0fu);
    atomicXor(odd_of, uint(value));
    atomicMax(highest, uint(value));
    atomicExchange(exchanged, 5u);
    atomicAdd(long_sum, int64_t(value) << 30);
    atomicMin(long_least, int64_t(value) << 33);
    barrier();
    if (gl_LocalInvocationIndex == 0) groups[gl_WorkGroupID.x] = partial;
}
