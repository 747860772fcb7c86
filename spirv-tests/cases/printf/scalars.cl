// Conversions and flags.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void integers(int x, long wide) {
    printf("%d %i %u %x %X %o %c 100%%\n", x, -x, x, x, 255, 8, 'k');
    printf("[%6d] [%-6d] [%06d] [%+d] [% d] [%.4d] [%#x] [%hhd] [%hu]\n", x, x, x, -x, -x, x, -x, x * 7, x);
    printf("%ld %lu %lx\n", wide, wide, wide);
}

kernel void reals(float x, double precise, float endless) {
    printf("%f %.2f %.0f [%10.3f] [%-+9.1f] %e %.3E %g %g\n", x, x, x, x, x, x, x, x, x * 1048576);
    printf("%.17g %.20f %f %F %f\n", precise, precise, endless, -endless, -0.0f * x);
}
