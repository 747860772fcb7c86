/* Runs two kernels that `spirloom lower` put into a library: a filter, in slices between other work, and a reduction
 * with barriers. */

#include "board.h"
#include "kernels.h"

enum { TAPS = 8, OUTPUTS = 128, GROUP = 32, GROUPS = 4, SCRATCH = GROUP * sizeof(float) };
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

static const int16_t taps[TAPS] = {-1200, 1800, 6400, 9384, 9384, 6400, 1800, -1200};
static int16_t samples[OUTPUTS + TAPS - 1], filtered[OUTPUTS];
static float readings[GROUP * GROUPS], sums[GROUPS];

static unsigned char memory[LARGER(KERNELS_FIR_Q15_MEMORY, KERNELS_REDUCE_MEMORY + SCRATCH)];
static kernels_queue queue;

void spirloom_panic(void) { board_exit(101); }

static void expect(spirloom_status status, spirloom_status wanted) {
#ifdef MESSAGES
    char message[160];
    kernels_last_error(&queue, message, sizeof message);
    if (status < 0) board_print(message), board_print("\n");
#endif
    if (status != wanted) board_exit(1);
}

static spirloom_status start_filter(size_t outputs) {
    const spirloom_launch launch = {.dimensions = 1, .global = {outputs}};
    return kernels_fir_q15(&queue, &launch, samples, sizeof samples, taps, sizeof taps, filtered, sizeof filtered, TAPS);
}

static void filter(void) {
    for (int i = 0; i < OUTPUTS + TAPS - 1; i++) samples[i] = (int16_t)(i * i * 97);
    spirloom_status status;
    expect(start_filter(OUTPUTS), SPIRLOOM_OK);
    while ((status = kernels_advance(&queue, 2000)) == SPIRLOOM_RUNNING) board_print("the main loop has a turn\n");
    expect(status, SPIRLOOM_OK);

    for (int i = 0; i < OUTPUTS; i++) {
        int32_t sum = 0;
        for (int k = 0; k < TAPS; k++) sum += samples[i + k] * taps[k];
        sum >>= 15;
        if (filtered[i] != (sum > INT16_MAX ? INT16_MAX : LARGER(sum, INT16_MIN))) board_exit(2);
    }
}

static void reduce(void) {
    for (int i = 0; i < GROUP * GROUPS; i++) readings[i] = (float)(i / GROUP + 1);
    static const spirloom_launch launch = {.dimensions = 1, .global = {GROUP * GROUPS}, .local = {GROUP}};
    expect(kernels_reduce(&queue, &launch, readings, sizeof readings, sums, sizeof sums, SCRATCH), SPIRLOOM_OK);
    expect(kernels_advance(&queue, UINT64_MAX), SPIRLOOM_OK);

    for (int i = 0; i < GROUPS; i++)
        if (sums[i] != (float)(GROUP * (i + 1))) board_exit(3);
}

int main(void) {
    expect(kernels_advance(&queue, 1), SPIRLOOM_MISUSE);
    expect(kernels_init(&queue, memory, sizeof memory), SPIRLOOM_OK);
    /* A range beyond the buffers is a fault, and the firmware lives on. */
    expect(start_filter(OUTPUTS + 1), SPIRLOOM_OK);
    expect(kernels_advance(&queue, UINT64_MAX), SPIRLOOM_FAULT);
    expect(kernels_advance(&queue, 1), SPIRLOOM_MISUSE);
    filter();
    reduce();
    board_print("the results are right\n");
    return 0;
}
