// A private array under uniform indices, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void bezier(constant double *controls, global double *out, int count) {
    double t = (double)get_global_id(0) / get_global_size(0), points[16];
    for (int k = 0; k < count; k++) points[k] = controls[k];
    for (int left = count - 1; left > 0; left--)
        for (int k = 0; k < left; k++) points[k] += (points[k + 1] - points[k]) * t;
    out[get_global_id(0)] = points[0];
}
