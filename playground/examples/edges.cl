constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The Sobel filter: how fast the colour changes around each pixel.
kernel void edges(read_only image2d_t picture, global uchar4 *edges, float gain) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 across = 0.0f, down = 0.0f;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            float4 colour = read_imagef(picture, nearest, at + (int2)(dx, dy));
            across += colour * (float)(dx * (dy == 0 ? 2 : 1));
            down += colour * (float)(dy * (dx == 0 ? 2 : 1));
        }
    float3 change = gain * hypot(across.xyz, down.xyz);
    edges[at.y * get_global_size(0) + at.x] = (uchar4)(convert_uchar3_sat(255.0f * change), 255);
}
