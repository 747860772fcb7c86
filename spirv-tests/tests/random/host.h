/* Enough of OpenCL C for the host's C compiler to run the random kernels, with a coroutine for each work-item. */

#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define kernel static
#define global
#define local static
#define CLK_LOCAL_MEM_FENCE 1

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef ushort ushort4 __attribute__((ext_vector_type(4)));

#define min(a, b) ({ __typeof__(a) x_ = (a), y_ = (b); x_ < y_ ? x_ : y_; })
#define max(a, b) ({ __typeof__(a) x_ = (a), y_ = (b); x_ > y_ ? x_ : y_; })
static uint rotate(uint a, uint by) { return a << by % 32 | a >> -by % 32; }
static uint mul_hi(uint a, uint b) { return (ulong)a * b >> 32; }
static uint popcount(uint a) { return __builtin_popcount(a); }
static uint clz(uint a) { return a ? __builtin_clz(a) : 32; }

typedef void Kernel(const uint *in, uint *out, uint first, uint second);

static struct Item {
    ucontext_t context;
    size_t id[3];
    int is_done;
    char stack[1 << 16];
} items[MAX_GROUP], *item;
static ucontext_t scheduler;
static size_t size[3], group_size[3], group[3];
static uint input[INPUT_WORDS] __attribute__((aligned(16))), output[MAX_ITEMS * SLOTS] __attribute__((aligned(16)));
static uint arguments[2];
static Kernel *running;

static size_t get_global_size(uint d) { return size[d]; }
static size_t get_local_size(uint d) { return group_size[d]; }
static size_t get_local_id(uint d) { return item->id[d]; }
static size_t get_group_id(uint d) { return group[d]; }
static size_t get_global_id(uint d) { return group[d] * group_size[d] + item->id[d]; }
static void barrier(int flags) { swapcontext(&item->context, &scheduler); }

static void run_item(void) {
    running(input, output, arguments[0], arguments[1]);
    item->is_done = 1;
}

static void run_group(int has_barriers) {
    size_t count = group_size[0] * group_size[1] * group_size[2];
    for (size_t i = 0; i < count; i++) {
        item = items + i;
        item->id[0] = i % group_size[0];
        item->id[1] = i / group_size[0] % group_size[1];
        item->id[2] = i / group_size[0] / group_size[1];
        item->is_done = 0;
        if (!has_barriers) {
            run_item();
            continue;
        }
        getcontext(&item->context);
        item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = sizeof item->stack};
        item->context.uc_link = &scheduler;
        makecontext(&item->context, run_item, 0);
    }
    while (!items->is_done)
        for (item = items; item < items + count; item++) swapcontext(&scheduler, &item->context);
}

/* Writes the kernel's output to stdout. `sizes` has the range's and then a work-group's. */
static void launch(Kernel *which, int has_barriers, const size_t sizes[6], uint first, uint second) {
    memcpy(size, sizes, sizeof size);
    memcpy(group_size, sizes + 3, sizeof group_size);
    memset(output, 0, sizeof output);
    running = which, arguments[0] = first, arguments[1] = second;
    for (group[2] = 0; group[2] < size[2] / group_size[2]; group[2]++)
        for (group[1] = 0; group[1] < size[1] / group_size[1]; group[1]++)
            for (group[0] = 0; group[0] < size[0] / group_size[0]; group[0]++) run_group(has_barriers);
    fwrite(output, sizeof *output, size[0] * size[1] * size[2] * SLOTS, stdout);
}
