#version 450
// scale.spv is made with: glslangValidator -V -gVS scale.comp -o scale.spv
layout(local_size_x = 4) in;
layout(constant_id = 3) const int BIAS = 0;
layout(binding = 0) readonly buffer In { int numbers[]; };
layout(binding = 1) buffer Out { int scaled[]; };
layout(binding = 2) uniform Settings { int factor; float unused; } settings;
layout(push_constant) uniform Push { uint spread; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    scaled[i * spread] = numbers[i] * settings.factor + BIAS;
}
