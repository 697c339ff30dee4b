// What an engine's threads record. Each writes finished spans to a track of its own, and one reader at a
// time collects them into a log of the latest.
#pragma once

#include "base/platform/thread.h"
#include "base/profile/zone.h"
#include "tandem/jobs.h"

enum {
    TDI_LOG_SPANS = 1 << 20,
    TDI_TRACK_SPANS = 1 << 14, // between two collections; more are dropped
    TDI_MAX_NAMES = 4096,
    TDI_MAX_NAME = 128, // bytes, with the terminator
    TDI_ZONE_DEPTH = 32,
    TDI_MAX_TALLIES = 128,
    TDI_BACKGROUND_TRACKS = 16,
    TDI_TRACKS = TD_MAX_THREADS + TDI_BACKGROUND_TRACKS, // workers first
};

// Names that every profile has.
enum {
    TDI_NAME_NONE,
    TDI_NAME_ENGINE, // owns the part of a tick that is in no system
    TDI_NAME_OTHERS, // stands for all past TDI_MAX_NAMES
};

// Times are by tdi_counter() in a track, and in nanoseconds since the profile was made in the log.
typedef struct tdi_Span {
    uint64_t begin, end; // a counter has its value in `end`
    float self;          // the time that is in no inner span; for a tally, that of all its calls
    // A tick's number, a tally's calls, or otherwise how many threads could share the span's work.
    uint32_t count;
    uint16_t name, owner; // the owner is the name of a system, TDI_NAME_ENGINE or TDI_NAME_NONE
    uint8_t kind, depth, track;
} tdi_Span;

// The calls of one zone within a span.
typedef struct tdi_ZoneTally {
    const char *text;
    uint16_t name;
    int16_t parent; // the tally of the zone around it, or -1
    uint32_t seen;  // with those that had spans of their own
    uint32_t calls, timed, to_skip;
    uint64_t total; // of the timed calls
} tdi_ZoneTally;

typedef struct tdi_OpenZone {
    td_Zone zone;
    uint64_t begin, inner; // `begin` is 0 for a call that is only counted
    uint32_t count;
    uint16_t name, owner;
    int16_t tally; // -1 where it will be a span
    int16_t first_tally;
    uint8_t kind;
} tdi_OpenZone;

struct tdi_Track {
    tdi_Profile *profile;
    int number, depth, tally_count;
    td_Zone last_zone;
    uint32_t draw;
    bool follows_system; // so the next system begins at `last_end`, without a look at the clock
    uint64_t last_end;
    uint64_t room_until;                   // what `written` may reach, by the last look at `read`
    tdi_OpenZone open[TDI_ZONE_DEPTH + 1]; // from 1; the first stands for the thread
    tdi_ZoneTally tallies[TDI_MAX_TALLIES];
    _Atomic uint64_t written, dropped;
    _Alignas(TDI_FALSE_SHARING_RANGE) _Atomic uint64_t read;
    atomic_bool taken; // by a background thread
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Span spans[TDI_TRACK_SPANS];
};

typedef struct tdi_NameSlot {
    _Atomic td_StringId id;
    uint16_t name;
} tdi_NameSlot;

struct tdi_Profile {
    uint64_t origin, counter_cost;
    double ns_per_count;
    const void *world; // whose ticks are recorded; it changes only between frames

    tdi_Mutex lock; // for adding names and tracks
    atomic_int name_count, track_count;
    tdi_Track *tracks[TDI_TRACKS];    // in the order of their making
    tdi_Track *by_number[TDI_TRACKS]; // under the lock
    tdi_NameSlot slots[2 * TDI_MAX_NAMES];
    char names[TDI_MAX_NAMES][TDI_MAX_NAME]; // valid UTF-8 without control characters

    // The reader's.
    uint64_t logged; // the log holds the last TDI_LOG_SPANS of these
    tdi_Span *log;
};

tdi_Profile *tdi_profile_create(void);
// No thread may still have one of its tracks. Null is ignored.
void tdi_profile_destroy(tdi_Profile *profile);

// A worker's track, or null if there is no memory for it. Any thread.
tdi_Track *tdi_profile_track(tdi_Profile *profile, int number);
// A track for one background job, or null if all are taken. Give it back afterwards.
tdi_Track *tdi_profile_borrow_track(tdi_Profile *profile);
void tdi_profile_return_track(tdi_Track *track);

// Has the pool's own threads record in `profile`, or with null stop. On worker 0, outside any job. The
// profile must outlive the pool.
bool tdi_jobs_set_profile(td_Jobs *jobs, tdi_Profile *profile);

uint16_t tdi_profile_add_name(tdi_Profile *profile, td_StringId id, const char *text);

// The number of a name, whose id is `id`. Any thread.
static inline uint16_t tdi_profile_name(tdi_Profile *profile, td_StringId id, const char *text) {
    const tdi_NameSlot *slot = &profile->slots[id % TD_COUNT(profile->slots)];
    return id && atomic_load_explicit(&slot->id, memory_order_acquire) == id
               ? slot->name
               : tdi_profile_add_name(profile, id, text);
}

// For the reader.

// Moves to the log the spans of every track that has at least `least`.
void tdi_profile_collect(tdi_Profile *profile, int least);
void tdi_profile_log_counter(tdi_Profile *profile, const char *name, uint64_t time, uint64_t value);
uint64_t tdi_profile_now(const tdi_Profile *profile);
// When the calling thread's latest span ended, which spares a look at the clock; without a track, now.
uint64_t tdi_profile_lately(const tdi_Profile *profile);
// Spans for which a track had no room, or that lay too deep.
uint64_t tdi_profile_dropped(const tdi_Profile *profile);
size_t tdi_profile_bytes(const tdi_Profile *profile);

static inline uint64_t tdi_profile_oldest(const tdi_Profile *profile) {
    return profile->logged > TDI_LOG_SPANS ? profile->logged - TDI_LOG_SPANS : 0;
}

static inline const tdi_Span *tdi_profile_span(const tdi_Profile *profile, uint64_t index) {
    return &profile->log[index % TDI_LOG_SPANS];
}
