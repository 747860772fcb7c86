#version 450
layout(local_size_x = 8, local_size_y = 8, local_size_x_id = 0, local_size_y_id = 1) in;

layout(binding = 0) writeonly buffer Out { int result[]; };
layout(push_constant) uniform Settings { int size, limit; };

void main() {
    int px = int(gl_GlobalInvocationID.x), py = int(gl_GlobalInvocationID.y);
    float cx = -2.0 + 3.0 * px / size, cy = -1.5 + 3.0 * py / size;
    float x = 0.0, y = 0.0;
    int steps = 0;
    while (steps < limit && x * x + y * y <= 4.0) {
        float next = x * x - y * y + cx;
        y = 2.0 * x * y + cy;
        x = next;
        steps++;
    }
    result[py * size + px] = steps;
}
