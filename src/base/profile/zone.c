// Opening and closing zones on one thread. A zone that repeats within a span is tallied instead of being
// recorded each time, and of a tally's short calls only a sample is timed.
#include "base/platform/counter.h"
#include "base/profile/profile.h"

#include <string.h>

enum {
    CALLS_WITH_SPANS = 4,
    CALLS_ALL_TIMED = 16,
    SHORT_CALL_NS = 1000,
    MOST_SKIPPED = 32,
};

_Thread_local tdi_Track *tdi_this_track;

static td_Zone drop(tdi_Track *track) {
    atomic_fetch_add_explicit(&track->dropped, 1, memory_order_relaxed);
    return 0;
}

// Spans and open zones are written in place, field by field: copying one that has just been built stalls.
static inline void record(tdi_Track *track, const tdi_OpenZone *zone, int depth, uint64_t end, float self) {
    uint64_t written = atomic_load_explicit(&track->written, memory_order_relaxed);
    if (TD_UNLIKELY(written == track->room_until)) {
        track->room_until = atomic_load_explicit(&track->read, memory_order_acquire) + TDI_TRACK_SPANS;
        if (written == track->room_until) {
            drop(track);
            return;
        }
    }
    tdi_Span *span = &track->spans[written % TDI_TRACK_SPANS];
    span->count = zone->count;
    span->name = zone->name;
    span->owner = zone->owner;
    span->kind = zone->kind;
    span->depth = (uint8_t)depth;
    span->track = (uint8_t)track->number;
    span->begin = zone->begin;
    span->end = end;
    span->self = self;
    atomic_store_explicit(&track->written, written + 1, memory_order_release);
}

static inline tdi_OpenZone *push(tdi_Track *track, tdi_SpanKind kind, tdi_LoopLabel label) {
    tdi_OpenZone *zone = &track->open[++track->depth];
    zone->zone = ++track->last_zone;
    zone->inner = 0;
    zone->count = label.parts;
    zone->name = label.name;
    zone->owner = label.owner;
    zone->kind = (uint8_t)kind;
    return zone;
}

static inline td_Zone open_span(tdi_Track *track, tdi_SpanKind kind, tdi_LoopLabel label) {
    if (TD_UNLIKELY(track->depth == TDI_ZONE_DEPTH))
        return drop(track);
    tdi_OpenZone *zone = push(track, kind, label);
    zone->tally = -1;
    zone->first_tally = (int16_t)track->tally_count;
    zone->begin = kind == TDI_SPAN_SYSTEM && track->follows_system ? track->last_end : tdi_counter();
    track->follows_system = false;
    return zone->zone;
}

// A span inside the innermost, as part of the same work.
static tdi_LoopLabel inherit(const tdi_Track *track, uint16_t name) {
    const tdi_OpenZone *outer = &track->open[track->depth];
    return (tdi_LoopLabel){name, outer->owner, outer->kind == TDI_SPAN_TICK ? 1 : outer->count};
}

td_Zone tdi_zone_open(tdi_SpanKind kind, td_StringId id, const char *name) {
    tdi_Track *track = tdi_this_track;
    tdi_LoopLabel label = {tdi_profile_name(track->profile, id, name), TDI_NAME_NONE, 1};
    if (kind == TDI_SPAN_SYSTEM)
        label.owner = label.name;
    else if (kind == TDI_SPAN_TICK || kind == TDI_SPAN_SERIAL)
        label.owner = TDI_NAME_ENGINE;
    else if (kind == TDI_SPAN_ENGINE)
        label = inherit(track, label.name);
    return open_span(track, kind, label);
}

td_Zone tdi_zone_open_loop(uint32_t parts, tdi_LoopLabel *label) {
    tdi_Track *track = tdi_this_track;
    // A loop in a tallied zone repeats as often, so its time is left to that zone.
    if (track->open[track->depth].tally >= 0)
        return 0;
    *label = inherit(track, track->open[track->depth].name);
    label->parts = parts > label->parts ? parts : label->parts;
    return open_span(track, TDI_SPAN_LOOP, *label);
}

td_Zone tdi_zone_open_piece(tdi_LoopLabel label) {
    return open_span(tdi_this_track, TDI_SPAN_PIECE, label);
}

void tdi_zone_gap(void) {
    tdi_this_track->follows_system = false;
}

void tdi_zone_set_count(uint32_t count) {
    tdi_Track *track = tdi_this_track;
    if (track->depth > 0)
        track->open[track->depth].count = count;
}

static uint16_t number_of(const tdi_Track *track, const char *name) {
    return tdi_profile_name(track->profile, td_id_hash(name, strlen(name)), name);
}

void tdi_zone_note(const char *name, uint64_t begin, uint64_t end) {
    tdi_Track *track = tdi_this_track;
    const tdi_OpenZone zone = {.begin = begin,
                               .count = 1,
                               .name = number_of(track, name),
                               .owner = track->open[track->depth].owner,
                               .kind = TDI_SPAN_ENGINE};
    record(track, &zone, track->depth, end > begin ? end : begin, 0);
}

// Null where there is no room for another.
static tdi_ZoneTally *find_tally(tdi_Track *track, const char *name) {
    const tdi_OpenZone *outer = &track->open[track->depth];
    tdi_ZoneTally *first = track->tallies + outer->first_tally, *end = track->tallies + track->tally_count;
    for (tdi_ZoneTally *tally = first; tally < end; tally++)
        if (tally->parent == outer->tally && tally->text[0] == name[0] && strcmp(tally->text, name) == 0)
            return tally;
    // A name that was cut or cleaned is found by its number alone.
    uint16_t number = number_of(track, name);
    for (tdi_ZoneTally *tally = first; tally < end; tally++)
        if (tally->parent == outer->tally && tally->name == number)
            return tally;
    if (track->tally_count == TDI_MAX_TALLIES)
        return NULL;
    *end = (tdi_ZoneTally){track->profile->names[number], number, outer->tally};
    track->tally_count++;
    return end;
}

// Apart, so that td_zone_begin() has no registers to save while the profiler is off.
__attribute__((noinline)) static td_Zone begin_zone(tdi_Track *track, const char *name) {
    if (track->depth == TDI_ZONE_DEPTH)
        return drop(track);
    name = name ? name : "";
    const tdi_OpenZone *outer = &track->open[track->depth];
    tdi_ZoneTally *tally = track->depth > 0 ? find_tally(track, name) : NULL;
    if (!tally || (outer->tally < 0 && tally->seen++ < CALLS_WITH_SPANS))
        return open_span(track, TDI_SPAN_ZONE, inherit(track, tally ? tally->name : number_of(track, name)));
    tdi_OpenZone *zone = push(track, TDI_SPAN_TALLY, inherit(track, tally->name));
    zone->first_tally = outer->first_tally;
    zone->tally = (int16_t)(tally - track->tallies);
    tally->calls++;
    zone->begin = tally->to_skip ? 0 : tdi_counter();
    tally->to_skip -= tally->to_skip > 0;
    return zone->zone;
}

td_Zone td_zone_begin(const char *name) {
    return TDI_PROFILING ? begin_zone(tdi_this_track, name) : 0;
}

// The gaps in the sample vary, so that it cannot fall into step with a pattern in the calls.
static void add_timed_call(tdi_Track *track, tdi_ZoneTally *tally, uint64_t begin) {
    const tdi_Profile *profile = track->profile;
    uint64_t end = tdi_counter();
    begin += profile->counter_cost;
    tally->total += end > begin ? end - begin : 0;
    if (++tally->timed < CALLS_ALL_TIMED ||
        (double)tally->total * profile->ns_per_count >= (double)tally->timed * SHORT_CALL_NS)
        return;
    track->draw = track->draw * 1664525 + 1013904223;
    tally->to_skip = (track->draw >> 16) % MOST_SKIPPED;
}

__attribute__((noinline)) static void record_tallies(tdi_Track *track, const tdi_OpenZone *zone,
                                                     uint64_t end) {
    for (int i = zone->first_tally; i < track->tally_count; i++) {
        const tdi_ZoneTally *tally = &track->tallies[i];
        if (!tally->timed)
            continue;
        // The estimate cannot be more than the span that it lies in.
        float total = (float)tally->total / (float)tally->timed * (float)tally->calls;
        float most = (float)(end - zone->begin);
        const tdi_OpenZone all = {.begin = end,
                                  .count = tally->calls,
                                  .name = tally->name,
                                  .owner = zone->owner,
                                  .kind = TDI_SPAN_TALLY};
        record(track, &all, track->depth + 1, end, total < most ? total : most);
    }
    track->tally_count = zone->first_tally;
}

static inline void close_innermost(tdi_Track *track) {
    const tdi_OpenZone *zone = &track->open[track->depth--];
    if (zone->tally >= 0) {
        if (zone->begin)
            add_timed_call(track, &track->tallies[zone->tally], zone->begin);
        track->open[track->depth].inner += zone->inner;
        return;
    }
    uint64_t end = tdi_counter();
    end = end > zone->begin ? end : zone->begin;
    track->last_end = end;
    track->follows_system = zone->kind == TDI_SPAN_SYSTEM;
    if (track->tally_count > zone->first_tally)
        record_tallies(track, zone, end);
    uint64_t length = end - zone->begin;
    track->open[track->depth].inner += length;
    record(track, zone, track->depth, end, length > zone->inner ? (float)(int64_t)(length - zone->inner) : 0);
}

int tdi_zone_depth(void) {
    return tdi_this_track->depth;
}

void tdi_zone_unwind(int depth) {
    for (tdi_Track *track = tdi_this_track; track->depth > depth;)
        close_innermost(track);
}

int tdi_zone_find(const char *name, int least) {
    const tdi_Track *track = tdi_this_track;
    for (int depth = track->depth; depth > least; depth--) {
        uint16_t number = track->open[depth].name;
        if (strcmp(track->profile->names[number], name) == 0 || number == number_of(track, name))
            return depth - 1;
    }
    return -1;
}

void td_zone_end(td_Zone zone) {
    tdi_Track *track = tdi_this_track;
    if (!track || !zone)
        return;
    int depth = track->depth;
    while (depth > 0 && track->open[depth].zone > zone)
        depth--;
    if (track->open[depth].zone != zone)
        return;
    while (track->depth >= depth)
        close_innermost(track);
}
