#include "zones.h"

#include "base/profile/profile.h"
#include "harness.h"
#include "sim/schedule/tick.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Sums in nanoseconds, for one name.
typedef struct Zone {
    uint16_t name;
    int depth;
    double first_begin;
    double time;  // on the thread that opened it, with its inner zones
    double work;  // on all threads, without them
    double least; // the same if each of its loops were spread over any number of threads
} Zone;

struct Zones {
    tdi_Profile *profile;
    uint64_t seen, tick_begin;
    int ticks;
    Zone by_name[TDI_MAX_NAMES];
};

Zones *zones_create(const td_World *world, td_Jobs *jobs) {
    Zones *zones = calloc(1, sizeof *zones);
    tdi_Profile *profile = tdi_profile_create();
    if (!zones || !profile)
        abort();
    zones->profile = profile;
    bench_require(!jobs || tdi_jobs_set_profile(jobs, profile), "%s", td_error());
    zones->profile->world = world;
    tdi_this_track = tdi_profile_track(zones->profile, 0);
    return zones;
}

void zones_destroy(Zones *zones) {
    if (!zones)
        return;
    tdi_this_track = NULL;
    tdi_profile_destroy(zones->profile);
    free(zones);
}

static void add_span(Zones *zones, const tdi_Span *span) {
    if (span->kind == TDI_SPAN_COUNTER || span->kind == TDI_SPAN_WAIT)
        return;
    Zone *zone = &zones->by_name[span->name];
    if (span->kind == TDI_SPAN_TALLY) {
        zone->time += (double)span->self;
    } else {
        double self = span->self, least = span->kind == TDI_SPAN_TICK ? self : self / fmax(span->count, 1);
        zone->work += self;
        zone->least += span->kind == TDI_SPAN_LOOP ? fmax(least, fmin(self, WORTH_SHARING_NS)) : least;
        if (span->kind == TDI_SPAN_LOOP || span->kind == TDI_SPAN_PIECE)
            return;
        zone->time += (double)(span->end - span->begin);
    }
    if (!zone->name && span->track == 0) {
        zone->depth = span->depth;
        zone->first_begin = (double)span->begin - (double)zones->tick_begin;
        zone->name = span->name;
    }
}

void zones_collect(Zones *zones) {
    tdi_Profile *profile = zones->profile;
    tdi_profile_collect(profile, 1);
    for (; zones->seen < profile->logged; zones->seen++)
        add_span(zones, tdi_profile_span(profile, zones->seen));
    zones->ticks++;
    zones->tick_begin = tdi_profile_now(profile);
}

static int earliest_first(const void *first, const void *second) {
    const Zone *a = first, *b = second;
    return a->first_begin != b->first_begin ? (a->first_begin > b->first_begin ? 1 : -1)
                                            : a->depth - b->depth;
}

void zones_print(const Zones *zones) {
    static Zone sorted[TDI_MAX_NAMES];
    int count = 0;
    double work = 0, least = 0, to_us = 1e-3 / zones->ticks;
    for (const Zone *zone = zones->by_name; zone < zones->by_name + TDI_MAX_NAMES; zone++) {
        work += zone->work;
        least += zone->least;
        if (zone->name)
            sorted[count++] = *zone;
    }
    qsort(sorted, count, sizeof *sorted, earliest_first);
    printf("  %10s %10s %10s  microseconds a tick\n", "time", "own work", "own path");
    for (const Zone *zone = sorted; zone < sorted + count; zone++)
        printf("  %10.1f %10.1f %10.1f  %*s%s\n", zone->time * to_us, zone->work * to_us, zone->least * to_us,
               2 * zone->depth, "", zones->profile->names[zone->name]);
    printf("  Work %.3g ms / critical path %.3g ms = %.1f (an estimate)\n", work * to_us / 1e3,
           least * to_us / 1e3, work / least);
}
