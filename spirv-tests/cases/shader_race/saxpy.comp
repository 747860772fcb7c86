#version 450
layout(local_size_x = 256, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer Y { float y[]; };
layout(binding = 2) writeonly buffer Out { float result[]; };
layout(push_constant) uniform Settings { float a; int n; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < n) result[i] = a * x[i] + y[i];
}
