// A three-dimensional range that is six by six across, offset to miss the border.
kernel void diffuse(global const float *in, global float *out, int side) {
    int at = (get_global_id(2) * side + get_global_id(1)) * side + get_global_id(0), layer = side * side;
    out[at] = in[at - 1] + in[at + 1] + in[at - side] + in[at + side] + in[at - layer] + in[at + layer] - 6 * in[at];
}
