// debug-info: full
#version 450
layout(local_size_x = 8) in;

layout(binding = 0) readonly buffer Values { int header; int values[]; };
layout(binding = 1) uniform Table { ivec4 table[2]; };
layout(binding = 2) writeonly buffer Results { int values[]; } results[2];
layout(push_constant) uniform Steps { ivec4 further; };
shared int staged[8];

void main() {
    int i = int(gl_GlobalInvocationID.x);
    ivec4 beyond = i == 5 ? further : ivec4(0);
    int sum = values[i + beyond.x];
    sum += table[beyond.y].x;
    staged[i + beyond.z] = sum;
    barrier();
    results[further.w].values[i] = staged[7 - i];
}
