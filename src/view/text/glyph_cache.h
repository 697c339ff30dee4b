// The glyphs that have been drawn so far, packed in one texture. When that is full it starts again.
#pragma once

#include "view/render/batch.h"
#include "view/text/pen.h"

#define TDI_ATLAS_SIDE 1024

typedef struct tdi_GlyphCache tdi_GlyphCache;

typedef struct tdi_CachedGlyph {
    uint32_t key; // 0 in an empty slot
    tdi_GlyphBox box;
    int x, y; // in the atlas
} tdi_CachedGlyph;

// What it takes from the batch's GPU and from `allocator` ends with them.
tdi_GlyphCache *tdi_glyph_cache_create(tdi_Batch *batch, td_Allocator *allocator);

tdi_GpuTexture tdi_glyph_atlas(const tdi_GlyphCache *cache);

// Valid until the next call, which may flush the batch. The first character that the font lacks is logged.
const tdi_CachedGlyph *tdi_glyph_find(tdi_GlyphCache *cache, const tdi_Pen *pen, uint32_t code);
