// cl-std: CL2.0
// The work-item functions that OpenCL 2.0 added.
kernel void linear(global uint *out) {
    size_t sizes = 100 * get_enqueued_local_size(0) + 1000 * get_enqueued_local_size(2);
    out[get_global_linear_id()] = get_local_linear_id() + sizes;
}
