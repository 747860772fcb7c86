// Run-time arrays in blocks that are decorated `BufferBlock`, as before SPIR-V 1.3.
#version 450
layout(local_size_x = 7) in;

layout(set = 1, binding = 0) writeonly buffer Lengths { int lengths[]; };
layout(set = 0, binding = 5) readonly buffer Headed { uint header; uvec3 triples[]; };
layout(set = 0, binding = 2) buffer Plain { uint plain[]; };

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < plain.length(); i += 14) {
        plain[i] += header + triples[i % triples.length()].z;
    }
    if (gl_GlobalInvocationID.x == 0) {
        lengths[0] = plain.length();
        lengths[1] = triples.length();
        lengths[2] = lengths.length();
    }
}
