kernel void scale(global const float *in, global float *out, float gain) {
    size_t i = get_global_id(0);
    out[i] = in[i] * gain;
    if (i == 3) printf("out[%d] is %.1f\n", (int)i, out[i]);
}

/* Each result depends on the floating-point mode. The last two are worked out by the build. */
kernel void edges(global float *x) {
    float one = 1.0f, least = FLT_MIN;
    x[0] /= 3.0f;
    printf("a third is %.8f\n", x[0]);
    x[1] /= 3.0f;
    x[2] *= 0.5f;
    x[3] = one / 3.0f;
    x[4] = least * 0.5f;
}
