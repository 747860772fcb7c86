// Signed indices that come from floats: a rotation with bilinear filtering.
kernel void warp(global const float *in, global float *out, int size, float cosine, float sine) {
    int x = get_global_id(0), y = get_global_id(1), middle = size / 2;
    float u = (x - middle) * cosine - (y - middle) * sine + middle;
    float v = (x - middle) * sine + (y - middle) * cosine + middle;
    int left = (int)floor(u), top = (int)floor(v);
    float value = 0.0f;
    if (left >= 0 && top >= 0 && left < size - 1 && top < size - 1) {
        global const float *at = in + top * size + left;
        value = mix(mix(at[0], at[1], u - left), mix(at[size], at[size + 1], u - left), v - top);
    }
    out[y * size + x] = value;
}
