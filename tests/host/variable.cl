// cl-std: CL2.0
global int own = 7;

kernel void keep(global ulong *kept) {
    *kept = (ulong)&own;
}

kernel void follow(global int *out, global ulong *kept) {
    *out = *(global int *)*kept;
}
