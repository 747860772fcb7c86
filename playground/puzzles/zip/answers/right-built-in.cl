kernel void fade(global const float *a, global const float *b,
                 global float *out, float t) {
    size_t at = get_global_id(0);
    out[at] = mix(a[at], b[at], t);
}
