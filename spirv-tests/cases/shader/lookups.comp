// Gathering, cubes, depth comparisons and layers.
#version 450
layout(local_size_x = 24) in;

layout(binding = 0) readonly buffer Directions { vec3 directions[]; };
layout(binding = 1) uniform sampler nearest;
layout(binding = 2) uniform texture2D plain;
layout(binding = 3) uniform texture2D depths;
layout(binding = 4) uniform textureCube cube;
layout(binding = 5) uniform texture2DArray layers;
layout(binding = 6) writeonly buffer Results { vec4 results[][2]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    vec2 place = (vec2(i % 3, i / 3 % 3) + 0.75) / 4;
    results[i][0] = textureGather(sampler2D(plain, nearest), place);
    results[i][1] = vec4(textureLod(samplerCube(cube, nearest), directions[i], 0).x,
                         textureLod(sampler2DShadow(depths, nearest), vec3(place, 10 * i - 99), 0),
                         textureGrad(sampler2DArray(layers, nearest), vec3(0.75, 0.25, 0.5 * i - 0.25), place, place).x,
                         0);
}
