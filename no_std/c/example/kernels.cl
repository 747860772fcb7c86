kernel void scale(global const float *in, global float *out, float gain) {
    size_t i = get_global_id(0);
    out[i] = in[i] * gain;
    if (i == 3) printf("out[%d] is %.1f\n", (int)i, out[i]);
}
