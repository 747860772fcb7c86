@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var halved: texture_storage_2d<rg32float, write>;

@compute @workgroup_size(2, 2)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let centre = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(halved));
    let corner = textureLoad(picture, textureDimensions(picture) - 1 - id.xy, 0);
    textureStore(halved, id.xy, vec4(textureSampleLevel(picture, smoothly, centre, 0).x, corner.x, 0, 0));
}
