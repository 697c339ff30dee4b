// The chunks of tags and slices.
#include "host/import/aseprite/document.h"

#include "tandem/sort.h"

enum {
    HAS_MIDDLE = 1,
    HAS_PIVOT = 2
};

static bool read_tag(tdi_SheetDraft *sheet, tdi_AseBytes *chunk) {
    int first = tdi_ase_word(chunk), last = tdi_ase_word(chunk), direction = tdi_ase_byte(chunk);
    tdi_DraftTag tag = {.tag.repeats = (uint16_t)tdi_ase_word(chunk)};
    tdi_ase_take(chunk, 10);
    tag.name = tdi_ase_text(chunk, sheet->arena);
    // Aseprite opens files whose tags reach past their frames.
    last = last < sheet->frames.count ? last : sheet->frames.count - 1;
    tag.tag.last = (uint16_t)last;
    tag.tag.first = (uint16_t)(first < last ? first : last);
    tag.tag.is_reversed = direction == 1 || direction == 3;
    tag.tag.is_ping_pong = direction == 2 || direction == 3;
    return tag.name && td_array_push(&sheet->tags, &tag);
}

bool tdi_ase_tags(tdi_SheetDraft *sheet, tdi_AseBytes *chunk) {
    int count = tdi_ase_word(chunk);
    tdi_ase_take(chunk, 8);
    if (sheet->tags.count + count > TDI_MAX_SHEET_NAMES)
        return td_error_set("there are %d tags; expected at most %d", sheet->tags.count + count,
                            TDI_MAX_SHEET_NAMES);
    for (int i = 0; i < count && !chunk->ran_out; i++)
        if (!read_tag(sheet, chunk))
            return false;
    return true;
}

static tdi_Area read_area(tdi_AseBytes *chunk) {
    int32_t parts[4];
    for (int i = 0; i < TD_COUNT(parts); i++)
        parts[i] = (int32_t)tdi_ase_dword(chunk);
    return (tdi_Area){parts[0], parts[1], parts[2], parts[3]};
}

static int compare_keys(const void *a, const void *b, void *user) {
    (void)user;
    uint32_t left = ((const tdi_SliceKey *)a)->frame, right = ((const tdi_SliceKey *)b)->frame;
    return (left > right) - (left < right);
}

bool tdi_ase_slice(tdi_SheetDraft *sheet, tdi_AseBytes *chunk) {
    uint32_t count = tdi_ase_dword(chunk), flags = tdi_ase_dword(chunk);
    tdi_ase_take(chunk, 4);
    if (sheet->slices.count == TDI_MAX_SHEET_NAMES)
        return td_error_set("there are more than %d slices", TDI_MAX_SHEET_NAMES);
    if (count > TDI_MAX_SHEET_FRAMES)
        return td_error_set("a slice has %u keys; expected at most %d", count, TDI_MAX_SHEET_FRAMES);
    tdi_DraftSlice slice = {tdi_ase_text(chunk, sheet->arena), flags & HAS_MIDDLE, flags & HAS_PIVOT,
                            .key_count = (int)count};
    slice.keys = td_allocate(sheet->arena, (count + 1) * sizeof *slice.keys, _Alignof(tdi_SliceKey));
    if (!slice.name || !slice.keys)
        return false;
    for (tdi_SliceKey *key = slice.keys; key < slice.keys + count; key++) {
        key->frame = tdi_ase_dword(chunk);
        key->area = read_area(chunk);
        key->middle =
            slice.has_middle ? read_area(chunk) : (tdi_Area){0, 0, key->area.width, key->area.height};
        key->pivot_x = slice.has_pivot ? (int32_t)tdi_ase_dword(chunk) : 0;
        key->pivot_y = slice.has_pivot ? (int32_t)tdi_ase_dword(chunk) : 0;
    }
    return td_sort(slice.keys, slice.key_count, sizeof *slice.keys, compare_keys, NULL) &&
           td_array_push(&sheet->slices, &slice);
}
