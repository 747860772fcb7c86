// cl-std: CL2.0
// spirv-ext: SPV_KHR_uniform_group_instructions
// Products, and bitwise and logical operations, across a work-group.
#define BUILT_IN __attribute__((overloadable, convergent))
#define PUT(value) *out = (value), out += get_global_size(0)
int BUILT_IN work_group_scan_exclusive_mul(int);
float BUILT_IN work_group_reduce_mul(float);
int BUILT_IN work_group_scan_inclusive_xor(int);
int BUILT_IN work_group_scan_exclusive_logical_and(int);

kernel void uniform_arithmetic(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    out += get_global_id(0);
    PUT(work_group_scan_exclusive_mul(x)), PUT(work_group_reduce_mul(x > 0 ? 2.0f : -1.0f));
    PUT(work_group_scan_inclusive_xor(x)), PUT(!!work_group_scan_exclusive_logical_and(x < 80));
}
