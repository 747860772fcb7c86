#version 450
layout(local_size_x = 9) in;

layout(binding = 0) uniform samplerBuffer halves;
layout(binding = 1, rgba8ui) uniform uimageBuffer bytes;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    vec4 texel = texelFetch(halves, i % textureSize(halves));
    imageStore(bytes, i, imageLoad(bytes, i) + uvec4(texel) + imageSize(bytes));
}
