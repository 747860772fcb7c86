#version 450
layout(local_size_x = 64, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Body { vec4 body[]; };
layout(binding = 1) writeonly buffer Pull { vec4 pull[]; };
layout(push_constant) uniform Settings { int n; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    vec3 here = body[i].xyz, sum = vec3(0.0);
    for (int j = 0; j < n; j++) {
        vec4 other = body[j];
        vec3 d = other.xyz - here;
        float inverse = inversesqrt(dot(d, d) + 0.01);
        sum += d * (other.w * inverse * inverse * inverse);
    }
    pull[i] = vec4(sum, 0.0);
}
