// cl-std: CL2.0
// Pipes and device-side enqueue.
kernel void produce(write_only pipe int sink) {
    int x = 1;
    write_pipe(sink, &x);
}

kernel void spawn(global int *out) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 1; });
}
