// Compiles the bodies of td.script to state machines, before the rewriter sees the file.
#pragma once

#include "base/core/text.h"

// Appends the new text, which has the same line numbers, or nothing if the file needs no change. A failure
// leaves "name:line: cause".
bool tdi_compile_scripts(const char *name, const char *source, size_t size, tdi_TextBuilder *out);
