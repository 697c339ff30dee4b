// Aseprite's files, which are cooked to sheets.
#pragma once

#include "host/import/image/pixels.h"

extern const tdi_Rule tdi_aseprite_rule;

bool tdi_aseprite_recognises(const tdi_Input *input);

// As it was saved, without settings. False with a message that names the file.
bool tdi_aseprite_first_frame(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels);
