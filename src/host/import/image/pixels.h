// Pictures while they are cooked.
#pragma once

#include "base/assets/kinds/image.h"
#include "host/cook/rule.h"

// PNG or JPEG, by the contents. Messages start with the path.
bool tdi_pixels_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels);

// The same, but it reads only the header, and leaves `rgba` null.
bool tdi_pixels_measure(const tdi_Input *input, tdi_Pixels *pixels);

// The settings that tdi_pixels_emit() reads, for the list of a rule that calls it.
#define TDI_IMAGE_SETTINGS "filter", "atlas", "full_size"

// Emits a picture as the settings and the profile ask. `part` is null for the main product.
td_Asset tdi_pixels_emit(tdi_Cooking *cooking, const char *part, const tdi_Pixels *pixels);

// The same for one of several that must look alike: `is_smooth` stands in for the automatic filter.
td_Asset tdi_pixels_emit_frame(tdi_Cooking *cooking, const char *part, const tdi_Pixels *pixels,
                               bool is_smooth);
