/* Spirloom for firmware in C: builds SPIR-V modules and runs their kernels, in memory that the caller supplies.
 *
 * The library has one heap and no locks: call it from one thread at a time, and never from an interrupt handler or
 * from the printf sink. No pointer may be null unless its function says so.
 *
 * Builds and kernels round to nearest and keep subnormals, whatever mode you have set. Your mode is in force again in
 * the printf sink, and when a call returns. */

#ifndef SPIRLOOM_H
#define SPIRLOOM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* spirloom.h and each header from `spirloom lower` have this part, so that a file can include several. */
#ifndef SPIRLOOM_TYPES_H
#define SPIRLOOM_TYPES_H

/* One of the values below. A negative one is a failure, which the library's last_error function describes. */
typedef int32_t spirloom_status;

enum {
    SPIRLOOM_OK = 0,
    SPIRLOOM_RUNNING = 1,         /* The launch has work left. */
    SPIRLOOM_BUILD_FAILED = -1,   /* The module is invalid, unsupported, or too large for the memory. */
    SPIRLOOM_UNKNOWN_KERNEL = -2,
    SPIRLOOM_BAD_ARGUMENT = -3,
    SPIRLOOM_BAD_RANGE = -4,
    SPIRLOOM_OUT_OF_MEMORY = -5,
    SPIRLOOM_FAULT = -6,          /* The kernel went out of bounds, spent its budget, ... */
    SPIRLOOM_MISUSE = -7          /* A call out of order, or a null pointer. */
};

/* Leave at zero what you do not need. */
typedef struct {
    size_t dimensions; /* 1, 2 or 3. */
    size_t global[3];
    size_t local[3];   /* All zeros: the library chooses. */
    size_t offset[3];
    uint64_t budget;   /* The most steps before it is a fault. Zero: no limit. */
    /* Takes what the kernel prints, in pieces. libspirloom.a needs its printf feature for that. */
    void (*print)(void *user, const char *text, size_t size);
    void *user;
} spirloom_launch;

#endif

typedef struct spirloom_program spirloom_program;
typedef struct spirloom_kernel spirloom_kernel;

/* Gives the library all the memory that it will ever use. Call it once, first. */
spirloom_status spirloom_init(void *memory, size_t size);

/* The message of the last failure, cut to 255 bytes. It stays valid until the next call. */
const char *spirloom_last_error(void);

/* Builds every kernel of a module. The module's bytes are not needed afterwards. */
spirloom_status spirloom_program_build(const void *spirv, size_t size, spirloom_program **program);
/* Fails with SPIRLOOM_MISUSE while the program has kernels. Null is allowed. */
spirloom_status spirloom_program_free(spirloom_program *program);

spirloom_status spirloom_kernel_new(spirloom_program *program, const char *name, spirloom_kernel **kernel);
/* Cancels the kernel's launch, if it has one. Null is allowed. */
void spirloom_kernel_free(spirloom_kernel *kernel);

/* Arguments stay set from launch to launch, and cannot be changed during one. Bytes are little-endian.
 * A value is copied. A buffer is not: it must stay valid while it is set, and may be null if its size is 0.
 * Kernels can keep pointers from launch to launch into any of the last 16 buffers that were set. */
spirloom_status spirloom_set_value(spirloom_kernel *kernel, size_t index, const void *value, size_t size);
spirloom_status spirloom_set_buffer(spirloom_kernel *kernel, size_t index, void *buffer, size_t size);
spirloom_status spirloom_set_read_only(spirloom_kernel *kernel, size_t index, const void *buffer, size_t size);
spirloom_status spirloom_set_local(spirloom_kernel *kernel, size_t index, size_t size);

/* Checks the arguments, the range and the memory, and runs nothing yet. */
spirloom_status spirloom_start(spirloom_kernel *kernel, const spirloom_launch *launch);
/* Runs for about that many steps, each about one instruction of one work-item. Any result but SPIRLOOM_RUNNING ends
 * the launch. With UINT64_MAX it runs to the end. */
spirloom_status spirloom_advance(spirloom_kernel *kernel, uint64_t steps);
/* Ends the kernel's launch, if it has one. The work-items that have run have left their results. */
void spirloom_cancel(spirloom_kernel *kernel);

/* You define this, and it must not return. It is called only if the library has a bug, or if the memory is so
 * fragmented that an allocation fails although enough of it is free. */
void spirloom_panic(void);

#ifdef __cplusplus
}
#endif

#endif
