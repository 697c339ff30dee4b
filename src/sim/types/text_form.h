// The one text form of each type; docs/types.md has the grammar.
#pragma once

#include "base/core/text.h"
#include "sim/types/schema.h"

void tdi_value_format(tdi_TextBuilder *text, const TypeInfo *type, const void *value);

// What may be written in words, and not as a number.
enum {
    TEXT_NAMES = 1, // string ids. The text then depends on what the process has seen
    TEXT_PATHS = 2, // assets. It then depends on where their files are, so nothing stored has them
};

void tdi_value_format_with(tdi_TextBuilder *text, const TypeInfo *type, const void *value, unsigned words);

// Replaces an initialised value, or changes nothing and says at which column and why.
bool tdi_value_parse(td_Allocator *allocator, const TypeInfo *type, const char *text, void *value);
