// The C library's functions that a simulation must not call, because their results depend on the machine.
#pragma once

#include "base/core/text.h"

// Whether an imported symbol is one of them in any spelling. If so, appends its name, the reason and what to
// use instead.
bool tdi_refusal_describe(const char *symbol, tdi_TextBuilder *out);

// Appends the flags, each after a space, that keep the compiler from working such a call out or swapping it
// for another. Otherwise one compiler would refuse what another lets through.
void tdi_refusal_flags(tdi_TextBuilder *out);
