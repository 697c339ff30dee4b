// A profile's life, its names and tracks, and collecting their spans.
#include "base/profile/profile.h"

#include "base/core/text.h"
#include "base/platform/clock.h"
#include "base/platform/counter.h"
#include "base/platform/virtual_memory.h"

#include <stdlib.h>
#include <string.h>

#define LOG_BYTES (TDI_LOG_SPANS * sizeof(tdi_Span))
#define CALIBRATION_NS 400000
#define CALIBRATION_TRIES 16

typedef struct Moment {
    uint64_t count, ns;
} Moment;

// The best of several tries, since the thread may be interrupted between the two clocks.
static Moment read_both_clocks(void) {
    Moment best = {0};
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < CALIBRATION_TRIES; i++) {
        uint64_t before = tdi_counter(), ns = tdi_clock_ns(), gap = tdi_counter() - before;
        if (gap < least)
            best = (Moment){before + gap / 2, ns};
        least = gap < least ? gap : least;
    }
    return best;
}

static void calibrate(tdi_Profile *profile) {
    Moment first = read_both_clocks();
    profile->counter_cost = UINT64_MAX;
    do {
        uint64_t before = tdi_counter(), cost = tdi_counter() - before;
        profile->counter_cost = cost < profile->counter_cost ? cost : profile->counter_cost;
    } while (tdi_clock_ns() - first.ns < CALIBRATION_NS);
    Moment last = read_both_clocks();
    profile->origin = first.count;
    profile->ns_per_count =
        last.count > first.count ? (double)(last.ns - first.ns) / (double)(last.count - first.count) : 1;
}

// Filling it in small pages would cost a fault for every 128 spans.
static tdi_Span *make_log(void) {
    tdi_Span *log = tdi_virtual_reserve(LOG_BYTES);
    if (log && !tdi_virtual_commit(log, LOG_BYTES)) {
        tdi_virtual_release(log, LOG_BYTES);
        return NULL;
    }
    if (log)
        tdi_virtual_prefer_huge_pages(log, LOG_BYTES);
    return log;
}

tdi_Profile *tdi_profile_create(void) {
    tdi_Profile *profile = calloc(1, sizeof *profile);
    tdi_Span *log = profile ? make_log() : NULL;
    if (!log) {
        free(profile);
        td_error_set("there is no memory for the profiler");
        return NULL;
    }
    profile->log = log;
    static const char first_names[][TDI_MAX_NAME] = {"(unnamed)", "(engine)", "(too many names)"};
    memcpy(profile->names, first_names, sizeof first_names);
    profile->name_count = TD_COUNT(first_names);
    calibrate(profile);
    return profile;
}

void tdi_profile_destroy(tdi_Profile *profile) {
    if (!profile)
        return;
    for (int i = 0; i < profile->track_count; i++)
        td_release(td_system_allocator(), profile->tracks[i], sizeof(tdi_Track), _Alignof(tdi_Track));
    tdi_virtual_release(profile->log, LOG_BYTES);
    free(profile);
}

static tdi_Track *make_track(tdi_Profile *profile, int number) {
    tdi_Track *track = td_allocate(td_system_allocator(), sizeof *track, _Alignof(tdi_Track));
    if (!track)
        return NULL;
    memset(track, 0, offsetof(tdi_Track, spans));
    track->profile = profile;
    track->number = number;
    track->last_zone = (td_Zone)number << 56; // so that no zone of another thread is taken for its own
    track->open[0] = (tdi_OpenZone){.count = 1, .tally = -1};
    profile->tracks[profile->track_count] = track;
    profile->track_count++;
    return track;
}

tdi_Track *tdi_profile_track(tdi_Profile *profile, int number) {
    tdi_mutex_lock(&profile->lock);
    if (!profile->by_number[number])
        profile->by_number[number] = make_track(profile, number);
    tdi_Track *track = profile->by_number[number];
    tdi_mutex_unlock(&profile->lock);
    return track;
}

tdi_Track *tdi_profile_borrow_track(tdi_Profile *profile) {
    for (int number = TD_MAX_THREADS; number < TDI_TRACKS; number++) {
        tdi_Track *track = tdi_profile_track(profile, number);
        if (!track || !atomic_exchange(&track->taken, true))
            return track;
    }
    return NULL;
}

void tdi_profile_return_track(tdi_Track *track) {
    atomic_store(&track->taken, false);
}

// Names end up in terminals and in JSON, so what is not printable text becomes a question mark.
static void copy_printable(char out[TDI_MAX_NAME], const char *text) {
    size_t left = strlen(text), used = 0;
    while (left > 0) {
        uint32_t code = 0;
        size_t size = (size_t)tdi_utf8_decode(text, left, &code), taken = size ? size : 1;
        bool printable = size && code >= ' ' && (code < 0x7f || code > 0x9f);
        size = printable ? size : 1;
        if (used + size >= TDI_MAX_NAME)
            break;
        memcpy(out + used, printable ? text : "?", size);
        used += size;
        text += taken;
        left -= taken;
    }
    out[used] = '\0';
}

// The slot of the id, or the empty one where it belongs.
static tdi_NameSlot *find_slot(tdi_Profile *profile, td_StringId id) {
    for (td_StringId place = id;; place++) {
        tdi_NameSlot *slot = &profile->slots[place % TD_COUNT(profile->slots)];
        td_StringId found = atomic_load_explicit(&slot->id, memory_order_acquire);
        if (!found || found == id)
            return slot;
    }
}

uint16_t tdi_profile_add_name(tdi_Profile *profile, td_StringId id, const char *text) {
    if (!id)
        return TDI_NAME_NONE;
    tdi_NameSlot *slot = find_slot(profile, id);
    if (slot->id == id)
        return slot->name;
    tdi_mutex_lock(&profile->lock);
    slot = find_slot(profile, id);
    if (!slot->id && profile->name_count < TDI_MAX_NAMES) {
        slot->name = (uint16_t)profile->name_count;
        copy_printable(profile->names[slot->name], text);
        profile->name_count++;
        slot->id = id;
    }
    uint16_t name = slot->id ? slot->name : TDI_NAME_OTHERS;
    tdi_mutex_unlock(&profile->lock);
    return name;
}

static uint64_t to_ns(const tdi_Profile *profile, uint64_t count) {
    int64_t since = (int64_t)(count - profile->origin);
    return since > 0 ? (uint64_t)(int64_t)((double)since * profile->ns_per_count) : 0;
}

uint64_t tdi_profile_now(const tdi_Profile *profile) {
    return to_ns(profile, tdi_counter());
}

uint64_t tdi_profile_lately(const tdi_Profile *profile) {
    return tdi_this_track ? to_ns(profile, tdi_this_track->last_end) : tdi_profile_now(profile);
}

void tdi_profile_collect(tdi_Profile *profile, int least) {
    for (int i = 0, count = profile->track_count; i < count; i++) {
        tdi_Track *track = profile->tracks[i];
        uint64_t next = atomic_load_explicit(&track->read, memory_order_relaxed);
        uint64_t end = atomic_load_explicit(&track->written, memory_order_acquire);
        if (end == next || end - next < (uint64_t)least)
            continue;
        for (; next < end; next++) {
            tdi_Span *span = &profile->log[profile->logged++ % TDI_LOG_SPANS];
            *span = track->spans[next % TDI_TRACK_SPANS];
            span->begin = to_ns(profile, span->begin);
            span->end = to_ns(profile, span->end);
            span->self *= (float)profile->ns_per_count;
        }
        atomic_store_explicit(&track->read, end, memory_order_release);
    }
}

void tdi_profile_log_counter(tdi_Profile *profile, const char *name, uint64_t time, uint64_t value) {
    profile->log[profile->logged++ % TDI_LOG_SPANS] =
        (tdi_Span){time, value, .name = tdi_profile_name(profile, td_id_hash(name, strlen(name)), name),
                   .kind = TDI_SPAN_COUNTER};
}

uint64_t tdi_profile_dropped(const tdi_Profile *profile) {
    uint64_t dropped = 0;
    for (int i = 0, count = profile->track_count; i < count; i++)
        dropped += atomic_load_explicit(&profile->tracks[i]->dropped, memory_order_relaxed);
    return dropped;
}

size_t tdi_profile_bytes(const tdi_Profile *profile) {
    return sizeof *profile + (size_t)profile->track_count * sizeof(tdi_Track) +
           (size_t)(profile->logged - tdi_profile_oldest(profile)) * sizeof(tdi_Span);
}
