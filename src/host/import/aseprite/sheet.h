// Sheets while they are cooked.
#pragma once

#include "base/assets/kinds/sheet.h"
#include "host/import/image/pixels.h"
#include "tandem/containers.h"

#define TDI_MAX_SHEET_NAMES 4096 // of tags, of slices and of layers

// Each `data` is a record of user data, or null. It becomes part of the sheet's description.

typedef struct tdi_DraftFrame {
    int milliseconds;
    tdi_Node *data;
    int picture; // the first frame that has the same one; -1 for none
    tdi_Area area;
    uint8_t *rgba;
} tdi_DraftFrame;

typedef struct tdi_DraftTag {
    const char *name;
    tdi_SheetTag tag; // but for its id and name
    tdi_Node *data;
} tdi_DraftTag;

typedef struct tdi_DraftSlice {
    const char *name;
    bool has_middle, has_pivot;
    tdi_SliceKey *keys;
    int key_count;
    tdi_Node *data;
} tdi_DraftSlice;

typedef struct tdi_SheetDraft {
    td_Allocator *arena;
    tdi_Origin origin;
    int width, height;
    bool is_smooth;                // unless the settings say
    td_Array frames, tags, slices; // of the three above
    td_HashMap pictures;           // frames by the hash of their pixels
    tdi_Node *data;
} tdi_SheetDraft;

// By 2 * is_ping_pong + is_reversed, as Aseprite numbers them.
extern const char *const tdi_tag_directions[4];

tdi_SheetDraft tdi_sheet_draft(td_Allocator *arena, const char *path);

// Gives a frame its picture. `rgba` is the frame's top left pixel, in rows of `stride` pixels, and has been
// painted only inside `painted`; the rest is transparent.
bool tdi_sheet_set_picture(tdi_SheetDraft *draft, int frame, const uint8_t *rgba, int stride,
                           tdi_Area painted);

// Emits the sheet as the main product, and its pictures as parts.
bool tdi_sheet_emit(tdi_Cooking *cooking, const tdi_SheetDraft *draft);

// The record that td_sheet() gives.
tdi_Node *tdi_sheet_describe(const tdi_SheetDraft *draft, const tdi_Sheet *sheet);

// Cuts a picture into frames, as its setting "sheet" says, and emits them.
bool tdi_sheet_from_grid(tdi_Cooking *cooking, const tdi_Input *input, const tdi_Pixels *pixels);

static inline bool tdi_area_is_empty(tdi_Area area) {
    return area.width <= 0 || area.height <= 0;
}

// What both cover, and the least that covers both.
tdi_Area tdi_area_overlap(tdi_Area a, tdi_Area b);
tdi_Area tdi_area_join(tdi_Area a, tdi_Area b);
