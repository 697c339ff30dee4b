// What games can ask of a sheet, as data.
#include "host/import/aseprite/sheet.h"

static tdi_Node *record_with(const tdi_SheetDraft *draft, const tdi_Node *data) {
    return data ? tdi_node_copy(draft->arena, data) : tdi_node(draft->arena, draft->origin, TD_DATA_RECORD);
}

static bool set_integer(const tdi_SheetDraft *draft, tdi_Node *record, const char *key, int64_t value) {
    return tdi_node_append(draft->arena, record, key, tdi_node_integer(draft->arena, draft->origin, value));
}

static bool set_number(const tdi_SheetDraft *draft, tdi_Node *record, const char *key, double value) {
    return tdi_node_append(draft->arena, record, key, tdi_node_number(draft->arena, draft->origin, value));
}

static tdi_Node *describe_frames(const tdi_SheetDraft *draft) {
    tdi_Node *frames = tdi_node(draft->arena, draft->origin, TD_DATA_LIST);
    for (int i = 0; i < draft->frames.count; i++) {
        const tdi_DraftFrame *frame = td_array_at(&draft->frames, i);
        tdi_Node *record = record_with(draft, frame->data);
        if (!set_number(draft, record, "seconds", frame->milliseconds / 1000.0) ||
            !tdi_node_push(draft->arena, frames, record))
            return NULL;
    }
    return frames;
}

static tdi_Node *describe_tag(const tdi_SheetDraft *draft, const tdi_Sheet *sheet, const tdi_DraftTag *from) {
    const tdi_SheetTag *tag = &from->tag;
    const char *direction = tdi_tag_directions[2 * tag->is_ping_pong + tag->is_reversed];
    tdi_Node *record = record_with(draft, from->data);
    bool ok = set_integer(draft, record, "first", tag->first) &&
              set_integer(draft, record, "last", tag->last) &&
              tdi_node_append(draft->arena, record, "direction",
                              tdi_node_text(draft->arena, draft->origin, direction)) &&
              set_integer(draft, record, "repeats", tag->repeats) &&
              set_number(draft, record, "seconds", tdi_sheet_timeline(sheet, *tag).length / 1000.0);
    return ok ? record : NULL;
}

// Of two with one name, the first counts.
static bool add_named(const tdi_SheetDraft *draft, tdi_Node *record, const char *name, tdi_Node *value) {
    return value && (tdi_node_get(record, name) || tdi_node_append(draft->arena, record, name, value));
}

tdi_Node *tdi_sheet_describe(const tdi_SheetDraft *draft, const tdi_Sheet *sheet) {
    tdi_Node *root = record_with(draft, draft->data), *tags = record_with(draft, NULL);
    tdi_Node *slices = record_with(draft, NULL);
    bool ok = tags && slices && set_integer(draft, root, "width", draft->width) &&
              set_integer(draft, root, "height", draft->height) &&
              set_number(draft, root, "pixels_per_metre", sheet->pixels_per_metre) &&
              tdi_node_append(draft->arena, root, "frames", describe_frames(draft)) &&
              tdi_node_append(draft->arena, root, "tags", tags) &&
              tdi_node_append(draft->arena, root, "slices", slices);
    for (int i = 0; ok && i < draft->tags.count; i++) {
        const tdi_DraftTag *tag = td_array_at(&draft->tags, i);
        ok = add_named(draft, tags, tag->name, describe_tag(draft, sheet, tag));
    }
    for (int i = 0; ok && i < draft->slices.count; i++) {
        const tdi_DraftSlice *slice = td_array_at(&draft->slices, i);
        ok = add_named(draft, slices, slice->name, record_with(draft, slice->data));
    }
    return ok ? root : NULL;
}
