#version 450
layout(local_size_x = 1) in;

layout(binding = 0) uniform samplerCube cubes[2];
layout(binding = 1) uniform Which { int which; };
layout(binding = 1) buffer Found { float found; };

void main() {
    found = textureLod(cubes[which], vec3(0, -1, 0), 0).x;
}
