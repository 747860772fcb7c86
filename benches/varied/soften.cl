// Image reads: five neighbours through a literal sampler, clamped at the edges.
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void soften(read_only image2d_t in, global float4 *out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1)), right = (int2)(1, 0), down = (int2)(0, 1);
    float4 around = read_imagef(in, edge, at - right) + read_imagef(in, edge, at + right)
                  + read_imagef(in, edge, at - down) + read_imagef(in, edge, at + down);
    out[at.y * get_image_width(in) + at.x] = 0.5f * read_imagef(in, edge, at) + 0.125f * around;
}
