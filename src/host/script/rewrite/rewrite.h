// Rewrites a script so that it runs alike everywhere, ends, and keeps no state of its own.
// docs/lua-internals.md lists the forms.
#pragma once

#include "base/core/text.h"

// Appends the new text, which has the same line numbers and is for guards.load() in lua/guards.lua. The
// source need not be terminated. A failure leaves "name:line: cause".
bool tdi_rewrite(const char *name, const char *source, size_t size, tdi_TextBuilder *out);
