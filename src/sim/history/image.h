// A store as pieces. Those whose stamps have not moved are shared with the image before without a look.
#pragma once

#include "sim/history/pages.h"
#include "sim/store/store.h"

typedef struct Image Image;

// `model` is an image of the same store, or null. Null if the writer's allocator has no room.
Image *tdi_image_take(PieceWriter *writer, Store *live, const Image *model);

Image *tdi_image_share(Image *image);
void tdi_image_release(td_Allocator *allocator, Image *image);

// As tdi_store_restore(), into the store that it was taken of or a new one with the same schema.
bool tdi_image_restore(Store *store, const Image *image);
