// `fma` rounds once in a shader that has `precise` arithmetic, and so finds the error of a product.
#version 450
layout(local_size_x = 11) in;

layout(binding = 0) buffer Pairs { vec2 pairs[]; };

void main() {
    vec2 pair = pairs[gl_GlobalInvocationID.x];
    precise float product = pair.x * pair.y;
    precise float error = fma(pair.x, pair.y, -product);
    pairs[gl_GlobalInvocationID.x] = vec2(error, product);
}
