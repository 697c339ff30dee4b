// A plain picture as a strip or a grid of frames.
#include "host/import/aseprite/sheet.h"
#include "host/import/image/parts.h"

#define USUAL_MILLISECONDS 100

typedef struct Grid {
    int margin, spacing;
    int columns, count;
} Grid;

// An absent value leaves `out` as it is.
static bool read_whole(const tdi_Node *node, const char *what, int least, int most, int *out) {
    if (!node)
        return true;
    if (node->kind != TD_DATA_INTEGER || node->integer < least || node->integer > most)
        return tdi_node_expected(node, what, "a whole number from %d to %d", least, most);
    *out = (int)node->integer;
    return true;
}

static bool read_member(const tdi_Node *record, const char *key, int least, int most, int *out) {
    return read_whole(tdi_node_get(record, key), key, least, most, out);
}

static bool read_grid(const tdi_Node *setting, const tdi_Pixels *pixels, tdi_SheetDraft *draft, Grid *grid) {
    int shorter = pixels->width < pixels->height ? pixels->width : pixels->height;
    if (!read_member(setting, "margin", 0, (shorter - 1) / 2, &grid->margin) ||
        !read_member(setting, "spacing", 0, TDI_MAX_IMAGE_SIDE, &grid->spacing))
        return false;
    int width = pixels->width - grid->margin, height = pixels->height - grid->margin;
    draft->width = draft->height = shorter - 2 * grid->margin;
    const tdi_Node *size = tdi_node_get(setting, "frame_size");
    if (size && (size->kind != TD_DATA_LIST || size->count != 2))
        return tdi_node_expected(size, "frame_size", "[WIDTH, HEIGHT] in pixels");
    if (size && (!read_whole(size->items[0], "a frame's width", 1, width, &draft->width) ||
                 !read_whole(size->items[1], "a frame's height", 1, height, &draft->height)))
        return false;
    grid->columns = (width + grid->spacing) / (draft->width + grid->spacing);
    grid->count = grid->columns * ((height + grid->spacing) / (draft->height + grid->spacing));
    if (!read_member(setting, "frames", 1, grid->count, &grid->count))
        return false;
    if (grid->count <= TDI_MAX_SHEET_FRAMES)
        return true;
    td_error_set("the sheet has %d frames; expected at most %d", grid->count, TDI_MAX_SHEET_FRAMES);
    return tdi_origin_blame(setting->origin);
}

// One time for them all, or a list.
static bool read_times(const tdi_Node *record, tdi_DraftFrame *frames, int count) {
    const tdi_Node *times = tdi_node_get(record, "milliseconds");
    bool is_list = times && times->kind == TD_DATA_LIST;
    if (is_list && times->count != count)
        return tdi_node_expected(times, "milliseconds", "one number, or one for each of %d frames", count);
    for (int i = 0; i < count; i++)
        if (!read_whole(is_list ? times->items[i] : times, "milliseconds", 1, TDI_MAX_FRAME_MILLISECONDS,
                        &frames[i].milliseconds))
            return false;
    return true;
}

static bool read_direction(const tdi_Node *node, tdi_SheetTag *tag) {
    for (int i = 0; node && node->kind == TD_DATA_TEXT && i < TD_COUNT(tdi_tag_directions); i++) {
        if (strcmp(node->text, tdi_tag_directions[i]) == 0) {
            tag->is_reversed = i % 2;
            tag->is_ping_pong = (uint8_t)(i / 2);
            return true;
        }
    }
    return !node || tdi_node_expected(node, "direction",
                                      "\"forward\", \"reverse\", \"ping-pong\" or \"ping-pong-reverse\"");
}

static bool read_tag(const tdi_Node *node, tdi_SheetDraft *draft) {
    static const char *const keys[] = {"first", "last", "direction", "repeats", "milliseconds", NULL};
    int first = 0, last = draft->frames.count - 1, repeats = 0;
    if (!tdi_node_check_keys(node, "a tag", keys) || !read_member(node, "first", 0, last, &first) ||
        !read_member(node, "last", first, last, &last) ||
        !read_member(node, "repeats", 0, TDI_MAX_TAG_REPEATS, &repeats))
        return false;
    tdi_DraftTag tag = {node->key, {.first = (uint16_t)first, .last = (uint16_t)last, (uint16_t)repeats}};
    return read_direction(tdi_node_get(node, "direction"), &tag.tag) &&
           read_times(node, td_array_at(&draft->frames, first), last - first + 1) &&
           td_array_push(&draft->tags, &tag);
}

static bool read_tags(const tdi_Node *tags, tdi_SheetDraft *draft) {
    if (tags && (tags->kind != TD_DATA_RECORD || tags->count > TDI_MAX_SHEET_NAMES))
        return tdi_node_expected(tags, "tags",
                                 "a record of at most %d, such as {\"run\": {\"first\": 0, \"last\": 3}}",
                                 TDI_MAX_SHEET_NAMES);
    for (int i = 0; tags && i < tags->count; i++)
        if (!read_tag(tags->items[i], draft))
            return false;
    return true;
}

static bool cut_frames(const Grid *grid, const tdi_Pixels *pixels, tdi_SheetDraft *draft) {
    for (int i = 0; i < grid->count; i++) {
        int x = grid->margin + i % grid->columns * (draft->width + grid->spacing);
        int y = grid->margin + i / grid->columns * (draft->height + grid->spacing);
        if (!td_array_push(&draft->frames, &(tdi_DraftFrame){USUAL_MILLISECONDS}) ||
            !tdi_sheet_set_picture(draft, i, pixels->rgba + 4 * ((size_t)y * pixels->width + x),
                                   pixels->width, (tdi_Area){0, 0, draft->width, draft->height}))
            return tdi_origin_blame(draft->origin);
    }
    return true;
}

bool tdi_sheet_from_grid(tdi_Cooking *cooking, const tdi_Input *input, const tdi_Pixels *pixels) {
    static const char *const keys[] = {"frame_size",   "margin", "spacing", "frames",
                                       "milliseconds", "tags",   NULL};
    const tdi_Node *setting = tdi_cooking_setting(cooking, "sheet");
    tdi_SheetDraft draft = tdi_sheet_draft(tdi_cooking_arena(cooking), input->path);
    draft.is_smooth = !tdi_pixels_look_like_pixel_art(pixels);
    Grid grid = {0};
    return tdi_node_check_keys(setting, "sheet", keys) && read_grid(setting, pixels, &draft, &grid) &&
           cut_frames(&grid, pixels, &draft) && read_times(setting, draft.frames.items, grid.count) &&
           read_tags(tdi_node_get(setting, "tags"), &draft) && tdi_sheet_emit(cooking, &draft);
}
