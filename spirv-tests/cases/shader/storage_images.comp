#version 450
layout(local_size_x = 5, local_size_y = 3) in;

layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1, rg32f) writeonly uniform image2DArray layers;
layout(binding = 2, rgba16i) uniform iimage3D volume;
layout(binding = 3, r32ui) uniform uimage1D counts;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    vec4 pixel = round(255 * imageLoad(picture, size - 1 - at));
    imageStore(layers, ivec3(at, 0), pixel);
    imageStore(layers, ivec3(at, imageSize(layers).z - 1), pixel.zwxy);
    ivec3 cell = ivec3(at.x, at.y % 3, at.y / 3);
    imageStore(volume, cell, imageLoad(volume, cell).wzyx - imageSize(volume).xyzz);
    imageAtomicAdd(counts, int(pixel.x) % imageSize(counts), 1u);
}
