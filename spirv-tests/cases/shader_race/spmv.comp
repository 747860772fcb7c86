#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Starts { int starts[]; };
layout(binding = 1) readonly buffer Columns { int columns[]; };
layout(binding = 2) readonly buffer Values { float values[]; };
layout(binding = 3) readonly buffer X { float x[]; };
layout(binding = 4) writeonly buffer Y { float y[]; };

void main() {
    int row = int(gl_GlobalInvocationID.x);
    float sum = 0.0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}
