#version 450
#define TILE 16
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Settings { int n; };
shared float ta[TILE][TILE], tb[TILE][TILE];

void main() {
    int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y);
    int col = int(gl_GlobalInvocationID.x), row = int(gl_GlobalInvocationID.y);
    float sum = 0.0;
    for (int t = 0; t < n; t += TILE) {
        ta[y][x] = a[row * n + t + x];
        tb[y][x] = b[(t + y) * n + col];
        barrier();
        for (int k = 0; k < TILE; k++) sum += ta[y][k] * tb[k][x];
        barrier();
    }
    c[row * n + col] = sum;
}
