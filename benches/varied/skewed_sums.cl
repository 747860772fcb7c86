// Most work-items take a few turns, and one in a few hundred takes thousands.
kernel void skewed_sums(global const uint *starts, global const uint *values, global uint *out) {
    size_t row = get_global_id(0);
    uint hash = 0;
    for (uint k = starts[row], end = starts[row + 1]; k < end; k++) hash = hash * 31 + values[k];
    out[row] = hash;
}
