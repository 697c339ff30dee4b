// What the overlay shows. It changes only between frames, so it can be drawn while the workers tick.
#pragma once

#include "host/profile/memory.h"
#include "host/profile/report.h"

#define TDI_PICTURE_FRAMES 600

// Times are in nanoseconds.
typedef struct tdi_FrameTimes {
    uint64_t first, end; // its spans in the log
    uint64_t begin_time, end_time;
    uint64_t ticks_begin, ticks_end; // from the start of its first tick to the end of its last
    float tick_time, view_time;
    int ticks;
    uint32_t last_tick;
} tdi_FrameTimes;

// The part of a frame that the lanes show, and what else the player has chosen.
typedef struct tdi_PictureView {
    bool whole_frame; // otherwise its ticks
    double from, to;  // within that, from 0 to 1
    int tab, first_row, first_wait, first_tag;
    td_Vec2 pointer, screen;
    bool drags_graph, drags_lanes;
} tdi_PictureView;

typedef struct tdi_Picture {
    tdi_Profile *profile;
    uint64_t seen; // of the log
    uint64_t frame_count;
    tdi_FrameTimes frames[TDI_PICTURE_FRAMES]; // a ring

    bool is_frozen;
    uint64_t picked; // the number of the frame that the lanes show
    tdi_FrameTimes shown;
    int lane_count;
    uint8_t lanes[TDI_TRACKS]; // the numbers of their tracks
    tdi_Spans spans;           // of that frame
    tdi_Report report;         // of that frame while frozen, and otherwise of those since the last refresh
    tdi_MemoryRows memory;
    uint64_t dropped;
    uint64_t refreshed_frames, refreshed_at;

    tdi_Span *kept; // copied from the log
    uint64_t kept_first;
    tdi_PictureView view;
} tdi_Picture;

tdi_Picture *tdi_picture_create(tdi_Profile *profile);
// Null is ignored.
void tdi_picture_destroy(tdi_Picture *picture);

// Takes the spans that were logged since the last call as a frame. A frozen picture leaves them out.
void tdi_picture_add_frame(tdi_Picture *picture, const td_World *world, const tdi_MemoryRows *memory);

// Frames are numbered from 0. This is the oldest that can be picked, or `frame_count` if there is none.
uint64_t tdi_picture_oldest(const tdi_Picture *picture);

static inline const tdi_FrameTimes *tdi_picture_frame(const tdi_Picture *picture, uint64_t number) {
    return &picture->frames[number % TDI_PICTURE_FRAMES];
}

// Freezes the picture on a frame, or on the nearest that it has.
void tdi_picture_pick(tdi_Picture *picture, const td_World *world, uint64_t number);
// The longest of the frames from `first` on.
uint64_t tdi_picture_slowest(const tdi_Picture *picture, uint64_t first);
void tdi_picture_thaw(tdi_Picture *picture);
