// The colour of one point: black inside the Mandelbrot set, and outside it a shade that tells how soon the point escapes.
static float3 shade(float2 c, int limit) {
    // The heart and the largest disc are known to be inside, and would take the longest to find so.
    float2 heart = c - (float2)(0.25f, 0.0f), disc = c + (float2)(1.0f, 0.0f);
    float q = dot(heart, heart);
    if (q * (q + heart.x) < 0.25f * c.y * c.y || dot(disc, disc) < 0.0625f)
        return 0.0f;

    float2 z = 0.0f;
    int steps = 0;
    while (steps < limit && dot(z, z) < 256.0f) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        steps++;
    }
    if (steps == limit)
        return 0.0f;

    // How far the last step overshot makes the count continuous, which removes the bands.
    float count = fmax(steps + 1.0f - log2(log2(dot(z, z))), 0.0f);
    float3 wave = 0.5f - 0.5f * cos(0.7f * sqrt(count) + (float3)(-0.9f, -0.4f, 0.25f));
    return wave * wave * (3.0f - 2.0f * wave);
}

// Draws the part of the plane that is `span` wide around `centre`, from four points in each pixel.
kernel void mandelbrot(global uchar4 *picture, float2 centre, float span, int limit) {
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float3 colour = 0.0f;
    for (int corner = 0; corner < 4; corner++) {
        float2 at = (float2)(x + 0.25f + 0.5f * (corner & 1), y + 0.25f + 0.5f * (corner >> 1));
        colour += shade(centre + (at - 0.5f * (float2)(width, height)) * (span / width), limit);
    }
    picture[y * width + x] = (uchar4)(convert_uchar3_sat_rte(colour * (255.0f / 4.0f)), 255);
}
