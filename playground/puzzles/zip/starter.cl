kernel void fade(global const float *a, global const float *b,
                 global float *out, float t) {
    int i = get_global_id(0);
    out[i] = a[i];
}
