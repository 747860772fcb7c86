// Adds two vectors through the OpenCL C API. With the driver linked in, it needs no OpenCL on the machine that runs it:
//
//   cc linked.c PREFIX/lib/libspirloom_icd.a -lm -ldl -lpthread -o linked
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
    const char *source = "kernel void add(global int *a, global const int *b) { a[get_global_id(0)] += b[get_global_id(0)]; }";
    cl_int values[2][3] = {{3, 7, 5}, {5, 7, 3}};
    const size_t count = 3;
    cl_platform_id platform;
    cl_device_id device;
    cl_mem buffers[2];
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;

    // A call that fails gives null, which fails the calls that are given it.
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL)) return 1;
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    for (int i = 0; i < 2; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values[i], values[i], NULL);
        if (clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i])) return 1;
    }
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL)) return 1;
    if (clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, sizeof values[0], values[0], 0, NULL, NULL)) return 1;
    printf("[%d, %d, %d]\n", values[0][0], values[0][1], values[0][2]);

    for (int i = 0; i < 2; i++) clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
