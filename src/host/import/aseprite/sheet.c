#include "host/import/aseprite/sheet.h"

#include "host/cook/hash.h"

#include <stdio.h>

const char *const tdi_tag_directions[4] = {"forward", "reverse", "ping-pong", "ping-pong-reverse"};

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

tdi_Area tdi_area_overlap(tdi_Area a, tdi_Area b) {
    int x = most(a.x, b.x), y = most(a.y, b.y);
    tdi_Area both = {x, y, least(a.x + a.width, b.x + b.width) - x,
                     least(a.y + a.height, b.y + b.height) - y};
    return tdi_area_is_empty(both) ? (tdi_Area){0} : both;
}

tdi_Area tdi_area_join(tdi_Area a, tdi_Area b) {
    if (tdi_area_is_empty(a) || tdi_area_is_empty(b))
        return tdi_area_is_empty(a) ? b : a;
    int x = least(a.x, b.x), y = least(a.y, b.y);
    return (tdi_Area){x, y, most(a.x + a.width, b.x + b.width) - x, most(a.y + a.height, b.y + b.height) - y};
}

tdi_SheetDraft tdi_sheet_draft(td_Allocator *arena, const char *path) {
    return (tdi_SheetDraft){.arena = arena,
                            .origin = {path},
                            .frames = td_array(arena, sizeof(tdi_DraftFrame)),
                            .tags = td_array(arena, sizeof(tdi_DraftTag)),
                            .slices = td_array(arena, sizeof(tdi_DraftSlice)),
                            .pictures = td_hash_map(arena, sizeof(uint64_t), sizeof(int))};
}

static const uint8_t *pixel_at(const uint8_t *rgba, int stride, int x, int y) {
    return rgba + 4 * ((size_t)y * (size_t)stride + (size_t)x);
}

static tdi_Area visible_part(const uint8_t *rgba, int stride, tdi_Area area) {
    tdi_Area visible = {0};
    for (int y = area.y; y < area.y + area.height; y++) {
        int left = area.x, right = area.x + area.width;
        while (left < right && !pixel_at(rgba, stride, left, y)[3])
            left++;
        while (left < right && !pixel_at(rgba, stride, right - 1, y)[3])
            right--;
        visible = tdi_area_join(visible, (tdi_Area){left, y, right - left, 1});
    }
    return visible;
}

static uint64_t hash_area(const uint8_t *rgba, int stride, tdi_Area area, tdi_Area visible) {
    int shape[] = {area.width, area.height, visible.x - area.x, visible.y - area.y, visible.width};
    uint64_t hash = tdi_cook_hash(0, shape, sizeof shape);
    for (int y = visible.y; y < visible.y + visible.height; y++)
        hash = tdi_cook_hash(hash, pixel_at(rgba, stride, visible.x, y), 4 * (size_t)visible.width);
    return hash;
}

bool tdi_sheet_set_picture(tdi_SheetDraft *draft, int frame, const uint8_t *rgba, int stride,
                           tdi_Area painted) {
    tdi_DraftFrame *target = td_array_at(&draft->frames, frame);
    tdi_Area visible = visible_part(rgba, stride, painted);
    target->picture = -1;
    if (tdi_area_is_empty(visible))
        return true;
    // With a clear border, filtering fades the edges as it would in the whole frame.
    tdi_Area area = {visible.x - 1, visible.y - 1, visible.width + 2, visible.height + 2};
    target->area = area = tdi_area_overlap(area, (tdi_Area){0, 0, draft->width, draft->height});
    uint64_t hash = hash_area(rgba, stride, area, visible);
    const int *same = td_hash_map_get(&draft->pictures, &hash);
    target->picture = same ? *same : frame;
    if (same)
        return true;
    size_t size = 4 * (size_t)area.width * (size_t)area.height;
    if (!(target->rgba = td_allocate(draft->arena, size, 16)))
        return false;
    memset(target->rgba, 0, size);
    for (int y = visible.y; y < visible.y + visible.height; y++)
        memcpy((uint8_t *)pixel_at(target->rgba, area.width, visible.x - area.x, y - area.y),
               pixel_at(rgba, stride, visible.x, y), 4 * (size_t)visible.width);
    return td_hash_map_put(&draft->pictures, &hash, &frame);
}

typedef struct PartName {
    char text[12];
} PartName;

static PartName part_name(int frame) {
    PartName name;
    snprintf(name.text, sizeof name.text, "%d", frame);
    return name;
}

static bool add_array(tdi_TextBuilder *blob, const td_Array *array, tdi_Slice *place) {
    *place = tdi_blob_add(blob, array->items, (size_t)array->count, array->item_size);
    return !blob->failed;
}

static bool write_frames(const tdi_SheetDraft *draft, td_Asset id, tdi_TextBuilder *blob, tdi_Slice *place,
                         td_Array *needs) {
    td_Array frames = td_array(draft->arena, sizeof(tdi_SheetFrame));
    uint32_t start = 0;
    for (int i = 0; i < draft->frames.count; i++) {
        const tdi_DraftFrame *from = td_array_at(&draft->frames, i);
        td_Asset picture = from->picture < 0 ? 0 : tdi_asset_part(id, part_name(from->picture).text);
        tdi_SheetFrame frame = {picture, from->area, start, (uint32_t)from->milliseconds};
        if (!td_array_push(&frames, &frame) || (from->picture == i && !td_array_push(needs, &picture)))
            return false;
        start += frame.milliseconds;
    }
    return add_array(blob, &frames, place);
}

static bool write_tags(const tdi_SheetDraft *draft, tdi_TextBuilder *blob, tdi_Slice *place) {
    td_Array tags = td_array(draft->arena, sizeof(tdi_SheetTag));
    for (int i = 0; i < draft->tags.count; i++) {
        const tdi_DraftTag *from = td_array_at(&draft->tags, i);
        tdi_SheetTag tag = from->tag;
        tag.id = td_id_hash(from->name, strlen(from->name));
        tag.name = tdi_blob_add_text(blob, from->name);
        if (!td_array_push(&tags, &tag))
            return false;
    }
    return add_array(blob, &tags, place);
}

static bool write_slices(const tdi_SheetDraft *draft, tdi_TextBuilder *blob, tdi_Slice *place) {
    td_Array slices = td_array(draft->arena, sizeof(tdi_SheetSlice));
    for (int i = 0; i < draft->slices.count; i++) {
        const tdi_DraftSlice *from = td_array_at(&draft->slices, i);
        tdi_SheetSlice slice = {td_id_hash(from->name, strlen(from->name)),
                                tdi_blob_add_text(blob, from->name), .has_middle = from->has_middle,
                                .has_pivot = from->has_pivot};
        slice.keys = tdi_blob_add(blob, from->keys, (size_t)from->key_count, sizeof *from->keys);
        if (!td_array_push(&slices, &slice))
            return false;
    }
    return add_array(blob, &slices, place);
}

static bool write_sheet(tdi_Cooking *cooking, const tdi_SheetDraft *draft, tdi_TextBuilder *blob,
                        td_Array *needs) {
    tdi_Sheet sheet = {TDI_SHEET_VERSION, draft->width, draft->height, tdi_cooking_pixels_per_metre(cooking)};
    tdi_blob_add(blob, &sheet, 1, sizeof sheet);
    if (!write_frames(draft, tdi_cooking_id(cooking), blob, &sheet.frames, needs) ||
        !write_tags(draft, blob, &sheet.tags) || !write_slices(draft, blob, &sheet.slices))
        return false;
    memcpy(blob->data, &sheet, sizeof sheet);
    const tdi_Node *description = tdi_sheet_describe(draft, (const tdi_Sheet *)blob->data);
    if (!description || !tdi_node_write(description, blob, &sheet.data))
        return false;
    memcpy(blob->data, &sheet, sizeof sheet);
    return true;
}

bool tdi_sheet_emit(tdi_Cooking *cooking, const tdi_SheetDraft *draft) {
    tdi_TextBuilder blob = {td_system_allocator()};
    td_Array needs = td_array(draft->arena, sizeof(td_Asset));
    bool ok = write_sheet(cooking, draft, &blob, &needs) || tdi_origin_blame(draft->origin);
    ok = ok && tdi_cooking_emit(cooking, &(tdi_Product){NULL, TD_ASSET_SHEET, blob.data, blob.length,
                                                        .needs = needs.items, .need_count = needs.count});
    tdi_text_free(&blob);
    for (int i = 0; ok && i < draft->frames.count; i++) {
        const tdi_DraftFrame *frame = td_array_at(&draft->frames, i);
        tdi_Pixels pixels = {frame->area.width, frame->area.height, frame->rgba};
        ok = frame->picture != i ||
             tdi_pixels_emit_frame(cooking, part_name(i).text, &pixels, draft->is_smooth);
    }
    return ok;
}
