// debug-info: full
#version 450
layout(local_size_x = 4) in;

struct Body { vec3 place; uint count; };
layout(binding = 0) uniform Settings { uint step; float scale; mat2 turn; } settings;
layout(binding = 1, row_major) buffer Scene { mat2x3 frame; Body bodies[]; };
layout(binding = 2) readonly buffer Lists { int items[]; } lists[2];
layout(binding = 3) uniform sampler2D unused;
layout(push_constant) uniform Pushed { int offset; vec2 pair; } pushed;
shared float tile[4];

float twice(float x) {
    return 2.0 * x;
}

void main() {
    uint i = gl_LocalInvocationIndex;
    tile[i] = twice(pushed.pair[i % 2]) * settings.scale;
    barrier();
    bodies[i].place = frame[1] + tile[3 - i];
    bodies[i].count = lists[0].items[i] + lists[1].items[0] + pushed.offset + settings.step;
}
