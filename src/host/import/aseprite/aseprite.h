// Aseprite's files, which are cooked to sheets.
#pragma once

#include "host/cook/rule.h"

extern const tdi_Rule tdi_aseprite_rule;
