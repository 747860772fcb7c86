#version 450
layout(local_size_x = 11) in;

layout(binding = 0) readonly buffer Pairs { vec4 pairs[][2]; };
layout(binding = 1) writeonly buffer Results { vec4 results[][7]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 a = pairs[i][0], b = pairs[i][1];
    results[i] = vec4[](
        vec4(length(a), length(a.x), distance(a.xyz, b.xyz), dot(a.xy, b.xy)),
        vec4(cross(a.xyz, b.xyz), normalize(a.x)),
        normalize(a),
        faceforward(a, b, a.wzyx),
        reflect(a, normalize(b)),
        refract(normalize(a), normalize(b), 1.125),
        vec4(length(dvec3(a)), normalize(dvec2(b)), reflect(a.x, sign(b.x))));
}
