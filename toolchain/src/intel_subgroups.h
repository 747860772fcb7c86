// The functions of cl_intel_subgroups, which clang declares only in a header that is slow to read.
#define __SPIRLOOM_BUILT_IN __attribute__((__overloadable__, __convergent__))
#define __SPIRLOOM_SHUFFLES(T) \
    T __SPIRLOOM_BUILT_IN intel_sub_group_shuffle(T, uint); \
    T __SPIRLOOM_BUILT_IN intel_sub_group_shuffle_xor(T, uint); \
    T __SPIRLOOM_BUILT_IN intel_sub_group_shuffle_down(T, T, uint); \
    T __SPIRLOOM_BUILT_IN intel_sub_group_shuffle_up(T, T, uint);
#define __SPIRLOOM_VECTOR_SHUFFLES(T) \
    __SPIRLOOM_SHUFFLES(T) __SPIRLOOM_SHUFFLES(T##2) __SPIRLOOM_SHUFFLES(T##3) \
    __SPIRLOOM_SHUFFLES(T##4) __SPIRLOOM_SHUFFLES(T##8) __SPIRLOOM_SHUFFLES(T##16)
__SPIRLOOM_VECTOR_SHUFFLES(float)
__SPIRLOOM_VECTOR_SHUFFLES(int)
__SPIRLOOM_VECTOR_SHUFFLES(uint)
__SPIRLOOM_SHUFFLES(long)
__SPIRLOOM_SHUFFLES(ulong)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__SPIRLOOM_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
#if defined(cl_khr_fp64) && __OPENCL_C_VERSION__ >= 120
__SPIRLOOM_SHUFFLES(double)
#endif

#define __SPIRLOOM_IMAGE_BLOCKS(N, READ, WRITE) \
    uint##N __SPIRLOOM_BUILT_IN intel_sub_group_block_read##N(READ image2d_t, int2); \
    void __SPIRLOOM_BUILT_IN intel_sub_group_block_write##N(WRITE image2d_t, int2, uint##N);
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
#define __SPIRLOOM_READ_WRITE_BLOCKS(N) __SPIRLOOM_IMAGE_BLOCKS(N, __read_write, __read_write)
#else
#define __SPIRLOOM_READ_WRITE_BLOCKS(N)
#endif
#define __SPIRLOOM_BLOCKS(N) \
    uint##N __SPIRLOOM_BUILT_IN intel_sub_group_block_read##N(const __global uint *); \
    void __SPIRLOOM_BUILT_IN intel_sub_group_block_write##N(__global uint *, uint##N); \
    __SPIRLOOM_IMAGE_BLOCKS(N, __read_only, __write_only) __SPIRLOOM_READ_WRITE_BLOCKS(N)
__SPIRLOOM_BLOCKS()
__SPIRLOOM_BLOCKS(2)
__SPIRLOOM_BLOCKS(4)
__SPIRLOOM_BLOCKS(8)
