// Paths in commands that are shown to be pasted.
#pragma once

#include "base/core/text.h"

// As a POSIX shell reads it back, and so that `tandem` does not take it for a flag. A control character
// becomes '?'.
void tdi_argument_append(tdi_TextBuilder *line, const char *path);

// The same to standard output.
void tdi_argument_print(const char *path);
