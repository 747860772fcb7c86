// cl-std: CL2.0
// An optimiser gives the two loops one header. The whole sub-group must still be there for the sum.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void inner_loop_first(global const uint *in, global uint *out) {
    uint value = in[get_global_id(0)], sum;
    do {
        do value = value * 5 + 1; while (value % 4);
        sum = sub_group_reduce_add(value);
        value = value / 4 + sum % 7;
    } while (sum < 1000000);
    out[get_global_id(0)] = value;
}
