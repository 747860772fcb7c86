// A two-dimensional range that is three work-items wide.
kernel void standardise(global const float *table, constant float *mean, constant float *scale, global float *out) {
    size_t column = get_global_id(0), at = get_global_id(1) * get_global_size(0) + column;
    out[at] = (table[at] - mean[column]) * scale[column];
}
