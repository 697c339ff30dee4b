// A sprite sheet. Measures are in pixels, y-down, from the top left corner of a whole frame. Every slice
// counts from the tdi_Sheet.
#pragma once

#include "base/assets/kinds/tree.h"
#include "tandem/string_id.h"

#define TDI_SHEET_VERSION 1
#define TDI_MAX_SHEET_FRAMES 8192
#define TDI_MAX_FRAME_MILLISECONDS 65535
#define TDI_MAX_TAG_REPEATS 65535

typedef struct tdi_Area {
    int32_t x, y, width, height;
} tdi_Area;

typedef struct tdi_SheetFrame {
    td_Asset picture;      // a part of the same file, which equal frames share; 0 for an empty frame
    tdi_Area area;         // where the picture lies; the rest is transparent
    uint32_t start;        // the milliseconds of all frames before it
    uint32_t milliseconds; // 1 or more
} tdi_SheetFrame;

typedef struct tdi_SheetTag {
    td_StringId id;
    tdi_Slice name;
    uint16_t first, last;
    uint16_t repeats; // passes over the frames; 0 for no end
    uint8_t is_reversed, is_ping_pong;
} tdi_SheetTag;

// It holds from its frame until the next key's.
typedef struct tdi_SliceKey {
    uint32_t frame;
    tdi_Area area;            // empty where the slice is absent
    tdi_Area middle;          // of a nine-patch, from the area's corner; otherwise all of the area
    int32_t pivot_x, pivot_y; // from the area's corner
} tdi_SliceKey;

typedef struct tdi_SheetSlice {
    td_StringId id;
    tdi_Slice name;
    tdi_Slice keys; // tdi_SliceKey, by rising frame
    uint8_t has_middle, has_pivot;
    uint8_t spare[6];
} tdi_SheetSlice;

typedef struct tdi_Sheet {
    uint32_t version;
    int32_t width, height;
    float pixels_per_metre;
    tdi_Slice frames; // tdi_SheetFrame; 1 or more
    tdi_Slice tags;   // tdi_SheetTag
    tdi_Slice slices; // tdi_SheetSlice
    tdi_Slice data;   // a tree: the description that td_sheet() gives, with the user data
} tdi_Sheet;

// A frame that the sheet lacks, perhaps since it was swapped, stands for the nearest.
static inline const tdi_SheetFrame *tdi_sheet_frame(const tdi_Sheet *sheet, int frame) {
    int last = (int)sheet->frames.count - 1;
    return TDI_SLICE_AT(tdi_SheetFrame, sheet, sheet->frames) + (frame < 0 ? 0 : frame > last ? last : frame);
}

// The first of that name, or null. Neither leaves a message.
const tdi_SheetTag *tdi_sheet_tag(const tdi_Sheet *sheet, td_StringId id);
const tdi_SheetSlice *tdi_sheet_slice(const tdi_Sheet *sheet, td_StringId id);

// Null where the slice is absent from that frame.
const tdi_SliceKey *tdi_sheet_key(const tdi_Sheet *sheet, const tdi_SheetSlice *slice, int frame);

// All the frames, for ever.
static inline tdi_SheetTag tdi_sheet_whole(const tdi_Sheet *sheet) {
    return (tdi_SheetTag){.last = (uint16_t)(sheet->frames.count - 1)};
}

// Says that the sheet at `path` lacks a tag or a slice, lists those that it has, and returns false.
bool tdi_sheet_refuse_tag(const tdi_Sheet *sheet, const char *path, td_StringId id);
bool tdi_sheet_refuse_slice(const tdi_Sheet *sheet, const char *path, td_StringId id);

// In one loop.
static inline uint16_t tdi_tag_passes(const tdi_SheetTag *tag) {
    return tag->is_ping_pong && tag->first < tag->last ? 2 : 1;
}

// A tag in milliseconds. A ping-pong shows the frame at each turn only once.
typedef struct tdi_Timeline {
    tdi_SheetTag tag;
    const tdi_SheetFrame *frames; // the sheet's
    uint32_t pass;                // once over its frames
    uint32_t turn;                // the last frame of the first pass
    uint32_t length;              // of one loop
    uint64_t end;                 // of its repeats; UINT64_MAX for none
} tdi_Timeline;

tdi_Timeline tdi_sheet_timeline(const tdi_Sheet *sheet, tdi_SheetTag tag);

// The frame that it shows after so long. When it is over it stays on the last.
int tdi_timeline_frame(const tdi_Timeline *line, uint64_t milliseconds);

// Writes a whole frame, of the sheet's width and height, in the form of a loaded picture. It waits for the
// frame's picture, which must have been cooked at full size.
bool tdi_sheet_paint(td_Assets *assets, const tdi_Sheet *sheet, int frame, uint8_t *rgba);

extern const tdi_AssetLoader tdi_sheet_loader;
