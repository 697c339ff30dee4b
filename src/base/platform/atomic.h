// C11 atomics. Order memory on the operations themselves: ThreadSanitizer cannot follow a lone fence.
#pragma once

#include <stdatomic.h>

#define TDI_CACHE_LINE 64

// Data that different threads write stays this far apart, because processors fetch lines in pairs.
#define TDI_FALSE_SHARING_RANGE 128

// A store that no later load may pass. atomic_store() promises that too, but qemu 7 breaks the promise when
// it runs arm64 code on x86. On x86 both are the same instruction.
#define TDI_PUBLISH(atomic, value) ((void)atomic_exchange(atomic, value))
