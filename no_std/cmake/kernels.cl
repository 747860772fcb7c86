kernel void fir_q15(global const short *samples, constant short *taps, global short *out, int count) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < count; k++) sum += samples[i + k] * taps[k];
    out[i] = convert_short_sat(sum >> 15);
}

kernel void reduce(global const float *in, global float *sums, local float *scratch) {
    uint me = get_local_id(0);
    scratch[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        if (me < half_size) scratch[me] += scratch[me + half_size];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) sums[get_group_id(0)] = scratch[0];
}
