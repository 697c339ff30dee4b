// Gives uninitialised memory known contents, so that two processes can be made to differ in nothing else.
#pragma once

#include "tandem/core.h"

// From now on td_allocate() fills the start of each block with this byte. Before any thread is started.
void tdi_fill_with(uint8_t byte);

// Fills the stack that the caller's next call will use. It does nothing until tdi_fill_with().
void tdi_fill_stack(void);

// For td_allocate().
extern bool tdi_fills;
void *tdi_fill_block(void *block, size_t size) __attribute__((cold));
