// A scan in shared memory, and then an exchange through a buffer, under the memory model of GLSL.
#version 450
layout(local_size_x = 37) in;

layout(binding = 0) coherent buffer Values { int values[]; };
layout(binding = 1) writeonly buffer Mirrored { int mirrored[]; };
shared int sums[37];

void main() {
    uint me = gl_LocalInvocationIndex, first = gl_WorkGroupID.x * 37;
    int sum = values[first + me];
    for (uint step = 1; step < 37; step *= 2) {
        sums[me] = sum;
        barrier();
        if (me >= step) sum += sums[me - step];
        barrier();
    }
    values[first + me] = sum;
    memoryBarrierBuffer();
    barrier();
    mirrored[first + me] = values[first + 36 - me];
}
