// Groups of 8x8 with two barriers.
kernel void dct(global const float *in, constant float *basis, global float *out) {
    local float block[8][8], rows[8][8];
    uint x = get_local_id(0), y = get_local_id(1);
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    block[y][x] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0.0f;
    for (uint k = 0; k < 8; k++) sum += block[y][k] * basis[8 * x + k];
    rows[y][x] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0.0f;
    for (uint k = 0; k < 8; k++) sum += rows[k][x] * basis[8 * y + k];
    out[at] = sum;
}
