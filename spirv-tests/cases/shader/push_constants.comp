#version 450
layout(local_size_x = 6) in;

layout(binding = 0) writeonly buffer Results { vec2 results[]; };
layout(push_constant) uniform Settings {
    uint count;
    vec2 shift;
    layout(offset = 32) mat2 turn;
    float weights[3];
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) results[i] = turn * vec2(i, weights[i % 3]) + shift + turn[i % 2].x;
}
