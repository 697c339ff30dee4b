#include "view/text/glyph_cache.h"

#include <string.h>

#define SLOT_BITS 12
#define SLOTS (1 << SLOT_BITS)

struct tdi_GlyphCache {
    tdi_Batch *batch;
    tdi_GpuTexture atlas;
    bool warned;
    int count;
    int shelf_x, shelf_y, shelf_height; // the row that is being filled
    tdi_CachedGlyph slots[SLOTS];
    uint8_t coverage[TDI_PEN_MAX_SIDE * TDI_PEN_MAX_SIDE];
    uint8_t pixels[TDI_PEN_MAX_SIDE * TDI_PEN_MAX_SIDE][4];
};

static void empty(tdi_GlyphCache *cache) {
    memset(cache->slots, 0, sizeof cache->slots);
    cache->count = cache->shelf_x = cache->shelf_y = cache->shelf_height = 0;
}

tdi_GlyphCache *tdi_glyph_cache_create(tdi_Batch *batch, td_Allocator *allocator) {
    tdi_GlyphCache *cache = td_allocate(allocator, sizeof *cache, _Alignof(tdi_GlyphCache));
    if (!cache)
        return NULL;
    cache->batch = batch;
    cache->warned = false;
    empty(cache);
    cache->atlas = tdi_gpu_texture_create(batch->gpu, TDI_ATLAS_SIDE, TDI_ATLAS_SIDE, NULL, true);
    return cache->atlas.id ? cache : NULL;
}

tdi_GpuTexture tdi_glyph_atlas(const tdi_GlyphCache *cache) {
    return cache->atlas;
}

static tdi_CachedGlyph *find_slot(tdi_GlyphCache *cache, uint32_t key) {
    uint32_t slot = key * 0x9e3779b1u >> (32 - SLOT_BITS);
    while (cache->slots[slot].key && cache->slots[slot].key != key)
        slot = (slot + 1) % SLOTS;
    return &cache->slots[slot];
}

static void make_room(tdi_GlyphCache *cache, tdi_GlyphBox box) {
    if (cache->shelf_x + box.width > TDI_ATLAS_SIDE) {
        cache->shelf_y += cache->shelf_height;
        cache->shelf_x = cache->shelf_height = 0;
    }
    if (cache->shelf_y + box.height > TDI_ATLAS_SIDE || cache->count >= SLOTS * 3 / 4) {
        // Gathered glyphs must be drawn before their pixels are written over.
        tdi_batch_flush(cache->batch);
        empty(cache);
    }
}

static const tdi_CachedGlyph *add_glyph(tdi_GlyphCache *cache, const tdi_Pen *pen, uint32_t code,
                                        uint32_t key) {
    tdi_FontCharacter character = tdi_font_find(code);
    if (character.missing && !cache->warned) {
        cache->warned = true;
        td_log(TD_LOG_WARNING, "text holds U+%04X, which the font lacks; such characters appear as boxes%s",
               code, code == 0xfffd ? " (this one stands for broken UTF-8)" : "");
    }
    tdi_GlyphBox box = tdi_pen_draw(pen, character, cache->coverage);
    make_room(cache, box);
    tdi_CachedGlyph *glyph = find_slot(cache, key);
    *glyph = (tdi_CachedGlyph){key, box, cache->shelf_x, cache->shelf_y};
    cache->count++;
    cache->shelf_x += box.width;
    if (box.height > cache->shelf_height)
        cache->shelf_height = box.height;

    for (int i = 0; i < box.width * box.height; i++)
        memset(cache->pixels[i], cache->coverage[i], 4);
    tdi_gpu_texture_write(cache->batch->gpu, cache->atlas, glyph->x, glyph->y, box.width, box.height,
                          (const uint8_t *)cache->pixels);
    return glyph;
}

const tdi_CachedGlyph *tdi_glyph_find(tdi_GlyphCache *cache, const tdi_Pen *pen, uint32_t code) {
    _Static_assert(TDI_PEN_MAX_SIZE < 1 << 8, "the size must fit in its part of a key");
    uint32_t key = code << 9 | (uint32_t)pen->bold << 8 | (uint32_t)pen->size;
    const tdi_CachedGlyph *glyph = find_slot(cache, key);
    return glyph->key ? glyph : add_glyph(cache, pen, code, key);
}
