// Groups of one work-item, each with a row to itself.
kernel void smooth_rows(global const float *in, global float *out, int width) {
    size_t start = get_group_id(0) * width;
    float level = 0.0f;
    for (int x = 0; x < width; x++) out[start + x] = level += (in[start + x] - level) * 0.125f;
}
