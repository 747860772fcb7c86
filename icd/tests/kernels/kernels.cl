kernel void add(global int* values, int step) { values[get_global_id(0)] += step; }

kernel void remainder_by(global int* values, int divisor) { values[get_global_id(0)] %= divisor; }

kernel void shift_left(global int* output, global const int* input) {
    size_t i = get_global_id(0);
    output[i] = input[i + 1];
}

kernel void halve(global float* values) { values[0] *= 0.5f; }

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int* restrict values, local int* staging) {
    size_t i = get_local_id(0);
    staging[i] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = staging[3 - i];
}
