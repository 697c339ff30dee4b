// What the cook lists for pictures.
#pragma once

#include "host/cook/rule.h"

extern const tdi_Rule tdi_image_rule;

// Gives pictures their places in atlas pages.
tdi_Linker tdi_image_link;
