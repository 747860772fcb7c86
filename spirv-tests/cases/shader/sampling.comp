#version 450
layout(local_size_x = 4, local_size_y = 4) in;

layout(binding = 0) uniform sampler2D combined;
layout(binding = 1) uniform texture2D separate;
layout(binding = 2) uniform sampler repeating;
layout(binding = 3) writeonly buffer Results { float results[]; };

float look_up(sampler2D picture, vec2 place) { return textureLod(picture, place, 0).x; }

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 centre = (at + 0.5) / textureSize(combined, 0);
    int first = 5 * (4 * at.y + at.x);
    results[first] = look_up(combined, centre + vec2(0.125, 0.0625));
    results[first + 1] = textureLod(sampler2D(separate, repeating), centre + vec2(0.5, -1.25), 0).x;
    results[first + 2] = texelFetch(combined, at.yx, 0).x;
    results[first + 3] = textureLodOffset(sampler2D(separate, repeating), centre, 0, ivec2(-1, 2)).x;
    results[first + 4] = textureQueryLevels(combined);
}
