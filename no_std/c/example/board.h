/* What the example needs of its board. Your firmware has its own. */

#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>

void board_write(const char *text, size_t size);
void board_print(const char *text);
/* Ends the run, after printing how deep the stack has been. */
_Noreturn void board_exit(int status);

#endif
