/* Starts a Cortex-M under QEMU with no C library, and talks to the host through semihosting. */

#include "board.h"

enum { SYS_WRITEC = 0x03, SYS_WRITE0 = 0x04, SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };

/* From sections.ld. */
extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);

static void semihost(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void board_write(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) semihost(SYS_WRITEC, text + i);
}

void board_print(const char *text) { semihost(SYS_WRITE0, text); }

#ifdef __ARM_FP
uint32_t board_float_mode(void) { return __builtin_arm_get_fpscr() & (BOARD_ROUND_TO_ZERO | BOARD_FLUSH_TO_ZERO); }

void board_set_float_mode(uint32_t mode) { __builtin_arm_set_fpscr(mode); }
#endif

/* QEMU starts with RAM full of zeros, so the lowest word that is not zero shows how far the stack has come. */
static void print_stack_depth(void) {
    const uint32_t *deepest = bss_end;
    while (*deepest == 0) deepest++;
    char digits[12] = "", *first = digits + sizeof digits - 1;
    for (size_t bytes = (size_t)(stack_top - deepest) * 4; bytes != 0; bytes /= 10) *--first = (char)('0' + bytes % 10);
    board_print("stack: ");
    board_print(first);
    board_print(" bytes\n");
}

void board_exit(int status) {
    print_stack_depth();
    const uint32_t reason[2] = {APPLICATION_EXIT, (uint32_t)status};
    for (;;) semihost(SYS_EXIT_EXTENDED, reason);
}

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xe000ed88 |= 0xfu << 20; /* Switches the FPU on. */
    __asm__ volatile("dsb\nisb" ::: "memory");
#endif
    for (uint32_t *from = data_image, *to = data_start; to < data_end;) *to++ = *from++;
    for (uint32_t *to = bss_start; to < bss_end;) *to++ = 0;
    board_exit(main());
}

static void fault(void) { board_exit(102); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
