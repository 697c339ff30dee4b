// What rules and the view may know of a picture without loading it. It is the same in every profile.
#pragma once

#include "tandem/assets.h"
#include "tandem/maths.h"

/// Its width and height in pixels, as it was drawn. A picture that no pack has is as large as the
/// placeholder, 16 by 16. Zero and a message for the null asset, or one of another kind.
TD_API td_Vec2 td_image_size(const td_Assets *assets, td_Asset image);

/// The same in metres, by its `pixels_per_metre`: how large it is in the world unless it is given a size.
TD_API td_Vec2 td_image_world_size(const td_Assets *assets, td_Asset image);
