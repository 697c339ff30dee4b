#include "base/assets/kinds/sheet.h"

#include "base/assets/kinds/image.h"

#include <float.h>

const tdi_SheetTag *tdi_sheet_tag(const tdi_Sheet *sheet, td_StringId id) {
    const tdi_SheetTag *tags = TDI_SLICE_AT(tdi_SheetTag, sheet, sheet->tags);
    for (uint32_t i = 0; i < sheet->tags.count; i++)
        if (tags[i].id == id)
            return &tags[i];
    return NULL;
}

const tdi_SheetSlice *tdi_sheet_slice(const tdi_Sheet *sheet, td_StringId id) {
    const tdi_SheetSlice *slices = TDI_SLICE_AT(tdi_SheetSlice, sheet, sheet->slices);
    for (uint32_t i = 0; i < sheet->slices.count; i++)
        if (slices[i].id == id)
            return &slices[i];
    return NULL;
}

const tdi_SliceKey *tdi_sheet_key(const tdi_Sheet *sheet, const tdi_SheetSlice *slice, int frame) {
    const tdi_SliceKey *keys = TDI_SLICE_AT(tdi_SliceKey, sheet, slice->keys), *key = NULL;
    uint32_t shown = (uint32_t)(tdi_sheet_frame(sheet, frame) - tdi_sheet_frame(sheet, 0));
    for (uint32_t i = 0; i < slice->keys.count && keys[i].frame <= shown; i++)
        key = &keys[i];
    return key && key->area.width > 0 && key->area.height > 0 ? key : NULL;
}

static bool is_inside(const tdi_Sheet *sheet, tdi_Area area) {
    return area.x >= 0 && area.y >= 0 && area.width >= 0 && area.height >= 0 &&
           area.width <= sheet->width - area.x && area.height <= sheet->height - area.y;
}

static bool has_sound_frames(const tdi_Sheet *sheet, size_t size) {
    if (!sheet->frames.count || sheet->frames.count > TDI_MAX_SHEET_FRAMES ||
        !tdi_slice_fits(sheet->frames, sizeof(tdi_SheetFrame), size))
        return false;
    const tdi_SheetFrame *frame = tdi_sheet_frame(sheet, 0);
    for (uint32_t i = 0, start = 0; i < sheet->frames.count; i++, start += frame++->milliseconds)
        if (frame->start != start || !frame->milliseconds ||
            frame->milliseconds > TDI_MAX_FRAME_MILLISECONDS || !is_inside(sheet, frame->area))
            return false;
    return true;
}

static bool has_sound_tags(const tdi_Sheet *sheet, size_t size) {
    if (!tdi_slice_fits(sheet->tags, sizeof(tdi_SheetTag), size))
        return false;
    const tdi_SheetTag *tags = TDI_SLICE_AT(tdi_SheetTag, sheet, sheet->tags);
    for (uint32_t i = 0; i < sheet->tags.count; i++)
        if (!tdi_slice_is_text(tags[i].name, sheet, size) || tags[i].first > tags[i].last ||
            tags[i].last >= sheet->frames.count)
            return false;
    return true;
}

static bool has_sound_slices(const tdi_Sheet *sheet, size_t size) {
    if (!tdi_slice_fits(sheet->slices, sizeof(tdi_SheetSlice), size))
        return false;
    const tdi_SheetSlice *slices = TDI_SLICE_AT(tdi_SheetSlice, sheet, sheet->slices);
    for (uint32_t i = 0; i < sheet->slices.count; i++)
        if (!tdi_slice_is_text(slices[i].name, sheet, size) ||
            !tdi_slice_fits(slices[i].keys, sizeof(tdi_SliceKey), size))
            return false;
    return true;
}

static bool has_sound_size(const tdi_Sheet *sheet) {
    return sheet->width > 0 && sheet->width <= TDI_MAX_IMAGE_SIDE && sheet->height > 0 &&
           sheet->height <= TDI_MAX_IMAGE_SIDE && sheet->width * sheet->height <= TDI_MAX_IMAGE_PIXELS &&
           sheet->pixels_per_metre > 0 && sheet->pixels_per_metre <= FLT_MAX;
}

static bool check(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    (void)entry;
    const tdi_Sheet *sheet = bytes;
    if (size >= sizeof *sheet && sheet->version != TDI_SHEET_VERSION)
        return td_error_set("the sheet's format is version %u; expected %d", sheet->version,
                            TDI_SHEET_VERSION);
    if (size < sizeof *sheet || !has_sound_size(sheet) || !has_sound_frames(sheet, size) ||
        !has_sound_tags(sheet, size) || !has_sound_slices(sheet, size) ||
        !tdi_slice_fits(sheet->data, 1, size))
        return td_error_set("the sheet is damaged");
    return tdi_tree_check(TDI_SLICE_AT(char, sheet, sheet->data), sheet->data.count);
}

const tdi_AssetLoader tdi_sheet_loader = {"sheet", check};
