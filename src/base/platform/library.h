// Shared libraries, loaded while the program runs.
#pragma once

#include "tandem/core.h"

#ifdef _WIN32
#define TDI_LIBRARY_SUFFIX ".dll"
#else
#define TDI_LIBRARY_SUFFIX ".so"
#endif

typedef struct tdi_Library tdi_Library;

// Binds every import at once, so that a missing one is an error here. Its symbols stay its own.
tdi_Library *tdi_library_open(const char *path);

// The address of an exported function or variable, or null with a message.
void *tdi_library_symbol(tdi_Library *library, const char *name);

// The memory that holds its global and static variables, among other things.
const void *tdi_library_variables(tdi_Library *library, size_t *size);

// Null is ignored.
void tdi_library_close(tdi_Library *library);
