// Files that cmake/embed.cmake compiles into the program.
#pragma once

#include <stddef.h>

// An array of these is sorted by name, and ends with a null name.
typedef struct tdi_Embedded {
    const char *name; // relative to the embedded folder
    const char *text; // followed by a zero byte
    size_t size;
} tdi_Embedded;
