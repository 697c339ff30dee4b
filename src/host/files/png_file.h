// Writing PNG files. The picture importer reads them.
#pragma once

#include "base/assets/kinds/image.h"

bool tdi_png_write(const char *path, const tdi_Pixels *pixels);
