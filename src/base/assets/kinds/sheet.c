#include "base/assets/kinds/sheet.h"

#include "base/assets/kinds/image.h"
#include "base/assets/manager.h"

#include <float.h>
#include <inttypes.h>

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

static const char *tag_name(const void *sheet, int index) {
    return TDI_SLICE_AT(char, sheet,
                        TDI_SLICE_AT(tdi_SheetTag, sheet, ((const tdi_Sheet *)sheet)->tags)[index].name);
}

static const char *slice_name(const void *sheet, int index) {
    return TDI_SLICE_AT(char, sheet,
                        TDI_SLICE_AT(tdi_SheetSlice, sheet, ((const tdi_Sheet *)sheet)->slices)[index].name);
}

static bool refuse_name(const tdi_Sheet *sheet, const char *path, const char *what, td_StringId id,
                        tdi_NameAt *name_at, uint32_t count) {
    const char *name = td_id_text(id);
    if (name)
        td_error_set("%s has no %s '%s'%s", path, what, name, count ? "" : ", nor any other");
    else
        td_error_set("%s has no %s $%" PRIx64 "%s", path, what, id, count ? "" : ", nor any other");
    return count && tdi_error_add_choices_from(name ? name : "", name_at, sheet, (int)count);
}

bool tdi_sheet_refuse_tag(const tdi_Sheet *sheet, const char *path, td_StringId id) {
    return refuse_name(sheet, path, "tag", id, tag_name, sheet->tags.count);
}

bool tdi_sheet_refuse_slice(const tdi_Sheet *sheet, const char *path, td_StringId id) {
    return refuse_name(sheet, path, "slice", id, slice_name, sheet->slices.count);
}

bool tdi_sheet_paint(td_Assets *assets, const tdi_Sheet *sheet, int frame, uint8_t *rgba) {
    const tdi_SheetFrame *shown = tdi_sheet_frame(sheet, frame);
    memset(rgba, 0, 4 * (size_t)sheet->width * (size_t)sheet->height);
    if (!shown->picture)
        return true;
    const tdi_Asset *picture = tdi_assets_need(assets, shown->picture, TD_ASSET_IMAGE);
    if (!picture)
        return false;
    const tdi_ImageNote *note = tdi_image_note(picture->entry);
    tdi_Area area = shown->area;
    if (note->stored_width != area.width || note->stored_height != area.height)
        return td_error_set("%s is stored at %d by %d pixels; expected %d by %d", picture->entry->path,
                            note->stored_width, note->stored_height, area.width, area.height);
    size_t row = 4 * (size_t)area.width;
    for (int y = 0; y < area.height; y++)
        memcpy(rgba + 4 * ((size_t)(area.y + y) * sheet->width + area.x),
               (const char *)picture->bytes + y * row, row);
    return true;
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
