#include "host/profile/picture.h"

#include "sim/world/sim.h"

#include <stdlib.h>
#include <string.h>

// Figures that change faster cannot be read.
#define REFRESH_NS 500000000

tdi_Picture *tdi_picture_create(tdi_Profile *profile) {
    tdi_Picture *picture = calloc(1, sizeof *picture);
    if (!picture) {
        td_error_set("there is no memory for the profiler's overlay");
        return NULL;
    }
    picture->profile = profile;
    picture->seen = profile->logged;
    picture->view = (tdi_PictureView){.to = 1, .pointer = {-1, -1}};
    return picture;
}

void tdi_picture_destroy(tdi_Picture *picture) {
    if (picture)
        free(picture->kept);
    free(picture);
}

uint64_t tdi_picture_oldest(const tdi_Picture *picture) {
    uint64_t count = picture->frame_count,
             oldest = count > TDI_PICTURE_FRAMES ? count - TDI_PICTURE_FRAMES : 0;
    // Unlike the log's own count, `seen` stands still during a frame.
    uint64_t first = picture->is_frozen              ? picture->kept_first
                     : picture->seen > TDI_LOG_SPANS ? picture->seen - TDI_LOG_SPANS
                                                     : 0;
    while (oldest < count && tdi_picture_frame(picture, oldest)->first < first)
        oldest++;
    return oldest;
}

static bool keep(tdi_Picture *picture, uint64_t first, uint64_t end) {
    tdi_Span *kept = malloc((size_t)(end - first + 1) * sizeof *kept);
    if (!kept)
        return false;
    for (uint64_t i = first; i < end; i++)
        kept[i - first] = *tdi_profile_span(picture->profile, i);
    free(picture->kept);
    picture->kept = kept;
    picture->kept_first = first;
    return true;
}

// Every worker has a lane, and so has any other thread that did something.
static void list_lanes(tdi_Picture *picture, const td_World *world) {
    bool is_used[TDI_TRACKS] = {0};
    for (uint64_t i = picture->spans.first; i < picture->spans.end; i++)
        is_used[tdi_spans_at(picture->spans, i)->track] = true;
    picture->lane_count = 0;
    for (int track = 0; track < TDI_TRACKS; track++)
        if (is_used[track] || track < world->sim->tick.lane_count)
            picture->lanes[picture->lane_count++] = (uint8_t)track;
}

static void show(tdi_Picture *picture, const td_World *world, uint64_t number) {
    picture->picked = number;
    picture->shown = *tdi_picture_frame(picture, number);
    picture->spans = (tdi_Spans){picture->kept, picture->shown.first - picture->kept_first,
                                 picture->shown.end - picture->kept_first};
    list_lanes(picture, world);
}

static tdi_FrameTimes measure_frame(const tdi_Profile *profile, uint64_t first) {
    tdi_FrameTimes frame = {first, profile->logged};
    for (uint64_t i = first; i < frame.end; i++) {
        const tdi_Span *span = tdi_profile_span(profile, i);
        if (span->kind == TDI_SPAN_FRAME) {
            frame.begin_time = span->begin;
            frame.end_time = span->end;
        } else if (span->kind == TDI_SPAN_TICK) {
            frame.ticks_begin = frame.ticks++ ? frame.ticks_begin : span->begin;
            frame.ticks_end = span->end;
            frame.tick_time += (float)(span->end - span->begin);
            frame.last_tick = span->count;
        } else if (span->kind == TDI_SPAN_ENGINE && !span->owner &&
                   strcmp(profile->names[span->name], "view") == 0) {
            frame.view_time += (float)(span->end - span->begin);
        }
    }
    return frame;
}

// The lanes show the latest frame that has a tick, and a paused game keeps its last.
static void refresh(tdi_Picture *picture, const td_World *world, const tdi_MemoryRows *memory) {
    tdi_Profile *profile = picture->profile;
    uint64_t first = tdi_picture_oldest(picture), last = picture->frame_count - 1, number = last;
    first = first > picture->refreshed_frames ? first : picture->refreshed_frames;
    while (number > first && !tdi_picture_frame(picture, number)->ticks)
        number--;
    number = tdi_picture_frame(picture, number)->ticks ? number : last;
    const tdi_FrameTimes *frame = tdi_picture_frame(picture, number);
    picture->memory = *memory;
    picture->dropped = tdi_profile_dropped(profile);
    picture->refreshed_frames = picture->frame_count;
    picture->refreshed_at = tdi_profile_now(profile);
    if ((!frame->ticks && picture->report.ticks) || !keep(picture, frame->first, frame->end))
        return;
    show(picture, world, number);
    tdi_Spans spans = {profile->log, tdi_picture_frame(picture, first)->first, profile->logged};
    tdi_report_make(&picture->report, profile, spans, world, true);
}

void tdi_picture_add_frame(tdi_Picture *picture, const td_World *world, const tdi_MemoryRows *memory) {
    const tdi_Profile *profile = picture->profile;
    uint64_t oldest = tdi_profile_oldest(profile), first = picture->seen > oldest ? picture->seen : oldest;
    picture->seen = profile->logged;
    if (picture->is_frozen)
        return;
    tdi_FrameTimes frame = measure_frame(profile, first);
    picture->frames[picture->frame_count++ % TDI_PICTURE_FRAMES] = frame;
    if (!picture->refreshed_at || (frame.ticks && !picture->report.ticks) ||
        tdi_profile_now(profile) - picture->refreshed_at >= REFRESH_NS)
        refresh(picture, world, memory);
}

void tdi_picture_pick(tdi_Picture *picture, const td_World *world, uint64_t number) {
    if (!picture->is_frozen)
        picture->seen = picture->profile->logged;
    uint64_t oldest = tdi_picture_oldest(picture), last = picture->frame_count - 1;
    if (oldest == picture->frame_count ||
        (!picture->is_frozen &&
         !keep(picture, tdi_picture_frame(picture, oldest)->first, tdi_picture_frame(picture, last)->end)))
        return;
    picture->is_frozen = true;
    show(picture, world, number < oldest ? oldest : number > last ? last : number);
    tdi_report_make(&picture->report, picture->profile, picture->spans, world, true);
}

uint64_t tdi_picture_slowest(const tdi_Picture *picture, uint64_t first) {
    uint64_t slowest = first, longest = 0;
    for (uint64_t number = first; number < picture->frame_count; number++) {
        const tdi_FrameTimes *frame = tdi_picture_frame(picture, number);
        if (frame->end_time - frame->begin_time > longest) {
            longest = frame->end_time - frame->begin_time;
            slowest = number;
        }
    }
    return slowest;
}

// The frames that passed meanwhile were left out, so the graph starts afresh.
void tdi_picture_thaw(tdi_Picture *picture) {
    picture->is_frozen = false;
    picture->frame_count = picture->refreshed_frames = picture->refreshed_at = 0;
    picture->view.from = 0;
    picture->view.to = 1;
}
