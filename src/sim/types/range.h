// Checking a part of a value by itself.
#pragma once

#include "sim/types/schema.h"

// As tdi_value_check(), for the value of a field that has this range. The message begins with `name`.
bool tdi_value_check_within(const TypeInfo *type, const void *value, Range range, const char *name);
