// The stack on which a thread handles a fault, which may be that its own has run out.
#pragma once

#include <stdbool.h>

#define TDI_SPARE_STACK_SIZE (64 << 10)

// False if the thread has one already, as under a sanitizer. Otherwise end it before `stack` goes.
bool tdi_spare_stack_begin(char stack[TDI_SPARE_STACK_SIZE]);
void tdi_spare_stack_end(void);
