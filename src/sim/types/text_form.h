// The one text form of each type; docs/types.md has the grammar.
#pragma once

#include "base/core/text.h"
#include "sim/types/schema.h"

void tdi_value_format(tdi_TextBuilder *text, const TypeInfo *type, const void *value);

// The same with every string id as its number, so that the text does not depend on what the process has seen.
void tdi_value_format_without_names(tdi_TextBuilder *text, const TypeInfo *type, const void *value);

// Replaces an initialised value, or changes nothing and says at which column and why.
bool tdi_value_parse(td_Allocator *allocator, const TypeInfo *type, const char *text, void *value);
