// vulkan: 1.2
#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Values { int values[]; };
layout(push_constant) uniform Pointers { Values target; };

void main() {
    target.values[gl_GlobalInvocationID.x] = 1;
}
