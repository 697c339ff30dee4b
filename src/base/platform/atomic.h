// C11 atomics. Order memory on the operations themselves: ThreadSanitizer cannot follow a lone fence.
#pragma once

#include <stdatomic.h>

#define TDI_CACHE_LINE 64

// Data that different threads write stays this far apart, because processors fetch lines in pairs.
#define TDI_FALSE_SHARING_RANGE 128
