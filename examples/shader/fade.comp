// glslangValidator -V -g fade.comp -o fade.spv
#version 450

layout(local_size_x = 64, local_size_x_id = 0) in;
layout(constant_id = 1) const float FLOOR = 0.0;

layout(set = 0, binding = 0) readonly buffer Input { float values[]; };
layout(set = 0, binding = 1) writeonly buffer Output { float faded[]; };

layout(push_constant) uniform Settings {
    uint count;
    float gain;
};

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) {
        faded[i] = max(values[i] * gain, FLOOR);
    }
}
