// Maths functions that the first set does not use.
kernel void tone(global const float *in, global float *out, float gamma) {
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = pow(x, gamma) + tanh(x) * atan2(x, gamma) + log2(x + 1.0f);
}
