/* What the example needs of its board. Your firmware has its own. */

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

void board_write(const char *text, size_t size);
void board_print(const char *text);
/* The floating-point unit's mode, if there is one: zero, or any of these. */
enum { BOARD_ROUND_TO_ZERO = 3 << 22, BOARD_FLUSH_TO_ZERO = 1 << 24 };
uint32_t board_float_mode(void);
void board_set_float_mode(uint32_t mode);
/* Ends the run, after printing how deep the stack has been. */
_Noreturn void board_exit(int status);

#endif
