// The picture of a whole map, as Tiled's tmxrasterizer makes it, without the view.
#pragma once

#include "base/assets/kinds/image.h"

#define TDI_MAX_PAINTED_PIXELS (1 << 28)
#define TDI_MAX_PAINTED_SIDE 1000000 // libpng writes no more

typedef struct tdi_MapPainting {
    uint64_t milliseconds; // of its animations
    bool hides_objects;
    // Also what tmxrasterizer 1.8 fails to read: templates in XML, and the repeating of image layers in JSON.
    bool is_complete;
} tdi_MapPainting;

// At the map's own size on a transparent background; the pixels are allocated with an alignment of 16. A tile
// or a picture that is missing is marked as Tiled marks it. Text objects are left out.
bool tdi_map_paint(td_Assets *assets, td_Asset map, tdi_MapPainting painting, td_Allocator *allocator,
                   tdi_Pixels *out);
