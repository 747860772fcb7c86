/* Builds a module, runs its kernel in slices, and meets each kind of failure. `make run` starts it under QEMU. */

#include <spirloom.h>

#include "board.h"

#define COUNT 256
/* Signal processing code often runs in such a mode. The library's results do not depend on it. */
#define OWN_MODE (BOARD_ROUND_TO_ZERO | BOARD_FLUSH_TO_ZERO)

/* The module, which the Makefile compiles and this puts into flash. It could as well have come over a UART. */
extern const unsigned char kernels_spv[], kernels_spv_end[];
__asm__(".pushsection .rodata\n"
        ".global kernels_spv, kernels_spv_end\n"
        "kernels_spv: .incbin \"kernels.spv\"\n"
        "kernels_spv_end:\n"
        ".popsection");

static unsigned char memory[64 * 1024];
static float in[COUNT], out[COUNT];

void spirloom_panic(void) { board_exit(101); }

static void expect_own_mode(void) {
    if (board_float_mode() == OWN_MODE) return;
    board_print("the floating-point mode has changed\n");
    board_exit(1);
}

static void expect(spirloom_status status, spirloom_status wanted) {
    expect_own_mode();
    if (status < 0) {
        board_print(status == wanted ? "as expected: " : "unexpected: ");
        board_print(spirloom_last_error());
        board_print("\n");
    }
    if (status != wanted) board_exit(1);
}

static void print(void *user, const char *text, size_t size) {
    (void)user;
    expect_own_mode();
    board_write(text, size);
}

static void run_in_slices(spirloom_kernel *kernel) {
    const spirloom_launch launch = {.dimensions = 1, .global = {COUNT}, .print = print};
    spirloom_status status;
    expect(spirloom_start(kernel, &launch), SPIRLOOM_OK);
    expect(spirloom_set_buffer(kernel, 1, out, sizeof out), SPIRLOOM_MISUSE);
    while ((status = spirloom_advance(kernel, 1500)) == SPIRLOOM_RUNNING) board_print("the main loop has a turn\n");
    expect(status, SPIRLOOM_OK);
}

static void run_edges(spirloom_program *program) {
    /* A third rounds up to the nearest float, and half of the least normal float is subnormal. */
    enum { ONE = 0x3f800000, THIRD = 0x3eaaaaab, LEAST = 0x00800000, HALF_LEAST = 0x00400000 };
    static uint32_t bits[] = {ONE, ONE, LEAST, 0, 0};
    static const uint32_t right[] = {THIRD, THIRD, HALF_LEAST, THIRD, HALF_LEAST};
    static const spirloom_launch launch = {.dimensions = 1, .global = {1}, .print = print};
    spirloom_kernel *kernel;
    expect(spirloom_kernel_new(program, "edges", &kernel), SPIRLOOM_OK);
    expect(spirloom_set_buffer(kernel, 0, bits, sizeof bits), SPIRLOOM_OK);
    expect(spirloom_start(kernel, &launch), SPIRLOOM_OK);
    expect(spirloom_advance(kernel, UINT64_MAX), SPIRLOOM_OK);
    spirloom_kernel_free(kernel);
    for (size_t i = 0; i < sizeof bits / sizeof *bits; i++)
        if (bits[i] != right[i]) {
            board_print("the floating-point mode has reached a kernel\n");
            board_exit(1);
        }
}

int main(void) {
    const size_t size = (size_t)(kernels_spv_end - kernels_spv);
    const float gain = 2.5f;
    spirloom_program *program;
    spirloom_kernel *kernel;

    board_set_float_mode(OWN_MODE);
    expect(spirloom_init(memory, sizeof memory), SPIRLOOM_OK);
    expect(spirloom_program_build(kernels_spv, size / 2, &program), SPIRLOOM_BUILD_FAILED);
    expect(spirloom_program_build(kernels_spv, size, &program), SPIRLOOM_OK);
    run_edges(program);
    expect(spirloom_kernel_new(program, "shift", &kernel), SPIRLOOM_UNKNOWN_KERNEL);
    expect(spirloom_kernel_new(program, "scale", &kernel), SPIRLOOM_OK);

    for (int i = 0; i < COUNT; i++) in[i] = (float)i;
    expect(spirloom_set_read_only(kernel, 0, in, sizeof in), SPIRLOOM_OK);
    expect(spirloom_set_buffer(kernel, 1, out, sizeof out), SPIRLOOM_OK);
    expect(spirloom_set_local(kernel, 2, 64), SPIRLOOM_BAD_ARGUMENT);
    expect(spirloom_set_value(kernel, 2, &gain, sizeof gain), SPIRLOOM_OK);
    run_in_slices(kernel);
    for (int i = 0; i < COUNT; i++)
        if (out[i] != in[i] * gain) return 1;

    /* A launch can be given up. A range beyond the buffers is a fault, and the firmware lives on. */
    const spirloom_launch uneven = {.dimensions = 1, .global = {COUNT}, .local = {7}};
    const spirloom_launch too_many = {.dimensions = 1, .global = {COUNT + 1}};
    expect(spirloom_start(kernel, &uneven), SPIRLOOM_BAD_RANGE);
    expect(spirloom_start(kernel, &too_many), SPIRLOOM_OK);
    spirloom_cancel(kernel);
    expect(spirloom_start(kernel, &too_many), SPIRLOOM_OK);
    expect(spirloom_advance(kernel, UINT64_MAX), SPIRLOOM_FAULT);

    expect(spirloom_program_free(program), SPIRLOOM_MISUSE);
    spirloom_kernel_free(kernel);
    expect(spirloom_program_free(program), SPIRLOOM_OK);
    board_print("the results are right\n");
    return 0;
}
