#version 450
layout(local_size_x = 8) in;

layout(binding = 0) buffer Values { int values[]; };

void main() {
    if (values[gl_LocalInvocationIndex] < 5) {
        barrier();
        values[gl_LocalInvocationIndex] = 0;
    }
}
