// The settings as text, for the console.
#pragma once

#include "base/core/text.h"
#include "tandem/settings.h"

// Those that have a value, and those that the view has asked for. A name lasts until the next change.
int tdi_setting_count(const td_Saves *saves);
const char *tdi_setting_name(const td_Saves *saves, int index);

// Appends the value as JSON, or the fallback followed by " (default)".
bool tdi_setting_show(const td_Saves *saves, const char *name, tdi_TextBuilder *out);

// Takes true, false, a number, or text with or without quotes. The view's fallback decides the type.
bool tdi_setting_parse(td_Saves *saves, const char *name, const char *text);
