#version 450
layout(local_size_x = 16, local_size_y = 16, local_size_x_id = 0, local_size_y_id = 1) in;

layout(binding = 0) readonly buffer In { float picture[]; };
layout(binding = 1) readonly buffer Weights { float weights[]; };
layout(binding = 2) writeonly buffer Out { float result[]; };
layout(push_constant) uniform Settings { int size, radius; };

void main() {
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y), span = 2 * radius + 1;
    float sum = 0.0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            int sx = clamp(x + dx, 0, size - 1), sy = clamp(y + dy, 0, size - 1);
            sum += picture[sy * size + sx] * weights[(dy + radius) * span + dx + radius];
        }
    result[y * size + x] = sum;
}
