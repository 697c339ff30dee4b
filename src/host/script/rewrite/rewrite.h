// Rewrites a script so that it runs alike everywhere.
#pragma once

#include "base/core/text.h"

// Appends the new text, which has the same line numbers. A failure leaves "name:line: cause".
bool tdi_rewrite(const char *name, const char *source, size_t size, tdi_TextBuilder *out);
