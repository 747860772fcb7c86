// vulkan: 1.2
// One struct, copied whole from std140 to std430 to the scalar layout.
#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 5) in;

struct Inner { vec2 pair; float last; };
struct Record { float first; vec3 triple; float tucked; float list[3]; Inner inner[2]; vec3 triples[2]; };

layout(std140, binding = 0) uniform Wide { float scale; Record wide[5]; };
layout(std430, binding = 1) buffer Middle { float unused; Record middle[]; };
layout(scalar, binding = 2) buffer Tight { Record tight[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    middle[i] = wide[i];
    middle[i].list[i % 3] *= scale;
    Record copy = middle[i];
    copy.inner[i % 2].pair.y = wide[4 - i].triples[i % 2][i % 3];
    tight[i] = copy;
}
