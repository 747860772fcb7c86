// Specialisation constants: in the group's size, in arrays' lengths, and in operations on them.
#version 450
layout(local_size_x = 4, local_size_x_id = 0, local_size_y = 2) in;

layout(constant_id = 1) const int TERMS = 3;
layout(constant_id = 2) const float SCALE = 0.5;
layout(constant_id = 7) const bool NEGATE = false;
const uint GROUP = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const ivec2 ENDS = ivec2(TERMS % 4, NEGATE ? -TERMS : TERMS << 1);

layout(binding = 0) writeonly buffer Results { float results[]; };
shared int ring[GROUP];

void main() {
    int me = int(gl_LocalInvocationIndex), terms[TERMS + 1];
    ring[me] = me * me;
    barrier();
    for (int k = 0; k < terms.length(); k++) terms[k] = ring[(me + k) % GROUP];
    results[gl_WorkGroupID.x * GROUP + me] = SCALE * (terms[me % (TERMS + 1)] + ENDS[me & 1]);
}
