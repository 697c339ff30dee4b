// The player's preferences, such as volume and keys, kept between runs in a file that people can edit.
//
// They are for the view. Rules cannot reach them, since they differ between machines: send a command.
// A name has 1 to TD_MAX_SETTING_NAME letters, digits, '_', '-' and '.'.
#pragma once

#include "tandem/saves.h"

#define TD_MAX_SETTING_NAME 64
#define TD_MAX_SETTING_TEXT 4096 ///< bytes of UTF-8
#define TD_MAX_SETTINGS 1024

// Each gives `fallback` if the setting has no value, or one of another type, which is logged once.

/// A setting that is true or false.
TD_API bool td_setting_bool(td_Saves *saves, const char *name, bool fallback);
/// A setting that is a number.
TD_API double td_setting_number(td_Saves *saves, const char *name, double fallback);
/// A setting that is text. It lasts until that setting is changed.
TD_API const char *td_setting_text(td_Saves *saves, const char *name, const char *fallback);

// A change is written in the background within a second, and at the end.

/// Changes a setting to true or false.
TD_API bool td_setting_set_bool(td_Saves *saves, const char *name, bool value);
/// Changes a setting to a finite number.
TD_API bool td_setting_set_number(td_Saves *saves, const char *name, double value);
/// Changes a setting to a copy of the text.
TD_API bool td_setting_set_text(td_Saves *saves, const char *name, const char *value);
/// Takes its value away, so that the fallback counts again.
TD_API bool td_setting_reset(td_Saves *saves, const char *name);
