#version 450
layout(local_size_x = 256, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer In { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
shared float scratch[gl_WorkGroupSize.x];

void main() {
    uint me = gl_LocalInvocationID.x;
    scratch[me] = values[gl_GlobalInvocationID.x];
    barrier();
    for (uint half_size = gl_WorkGroupSize.x / 2; half_size > 0; half_size /= 2) {
        if (me < half_size) scratch[me] += scratch[me + half_size];
        barrier();
    }
    if (me == 0) sums[gl_WorkGroupID.x] = scratch[0];
}
