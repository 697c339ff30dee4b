// Sums spans into a report's rows.
#include "host/profile/report.h"

#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <math.h>
#include <stdlib.h>

typedef struct Sums {
    tdi_ReportRow systems[TD_MAX_SYSTEMS + 1]; // by position, and then the engine
    tdi_ReportRow *by_name[TDI_MAX_NAMES];
    int zone_count;
    tdi_ReportRow zones[TDI_MAX_ZONE_ROWS];
    tdi_ReportRow *zone_slots[2 * TDI_MAX_ZONE_ROWS];
} Sums;

static tdi_ReportRow *find_zone(Sums *sums, const tdi_Span *span) {
    for (unsigned place = span->name * 31U + span->owner * 257U;; place++) {
        tdi_ReportRow **slot = &sums->zone_slots[place % TD_COUNT(sums->zone_slots)];
        if (!*slot && sums->zone_count < TDI_MAX_ZONE_ROWS) {
            *slot = &sums->zones[sums->zone_count++];
            **slot = (tdi_ReportRow){span->name, span->owner, .is_zone = true};
        }
        if (!*slot || ((*slot)->name == span->name && (*slot)->owner == span->owner))
            return *slot;
    }
}

static void add_call(tdi_ReportRow *row, double time) {
    row->time += time;
    row->longest = fmax(row->longest, time);
    row->calls++;
}

// The scheduler does not share what is too short to repay that.
static void add_work(tdi_ReportRow *row, const tdi_Span *span) {
    double self = span->self, least = span->kind == TDI_SPAN_TICK ? self : self / fmax(span->count, 1);
    if (span->kind == TDI_SPAN_LOOP || span->kind == TDI_SPAN_SYSTEM)
        least = fmax(least, fmin(self, WORTH_SHARING_NS));
    row->work += self;
    row->least += least;
}

static void add_zone(Sums *sums, const tdi_Span *span) {
    tdi_ReportRow *zone = find_zone(sums, span);
    if (!zone)
        return;
    if (span->kind == TDI_SPAN_TALLY) {
        zone->is_tallied = true;
        zone->time += span->self;
        zone->calls += span->count;
    } else {
        add_call(zone, (double)(span->end - span->begin));
    }
}

static void add_span(tdi_Report *report, Sums *sums, const tdi_Span *span) {
    tdi_ReportRow *owner = sums->by_name[span->owner];
    double time = (double)(span->end - span->begin);
    if (span->kind == TDI_SPAN_COUNTER || (span->owner && !owner))
        return;
    if (owner && span->kind != TDI_SPAN_TALLY)
        add_work(owner, span);
    switch ((tdi_SpanKind)span->kind) {
    case TDI_SPAN_FRAME:
        report->frames++;
        report->frame_time += time;
        break;
    case TDI_SPAN_TICK:
        report->ticks++;
        report->tick_time += time;
        report->slowest_tick = time > report->slowest_tick_time ? span->count : report->slowest_tick;
        report->slowest_tick_time = fmax(report->slowest_tick_time, time);
        break;
    case TDI_SPAN_SYSTEM:
        if (owner)
            add_call(owner, time);
        break;
    case TDI_SPAN_SERIAL:
    case TDI_SPAN_ENGINE:
    case TDI_SPAN_ZONE:
    case TDI_SPAN_TALLY:
        add_zone(sums, span);
        break;
    default:
        break;
    }
}

static void divide(tdi_ReportRow *row, int count) {
    double share = 1 / fmax(count, 1);
    row->time *= share;
    row->work *= share;
    row->least *= share;
    row->calls *= share;
}

static int longest_first(const void *first, const void *second) {
    const tdi_ReportRow *a = first, *b = second;
    return a->time != b->time ? (a->time < b->time) - (a->time > b->time) : a->name - b->name;
}

static void list_zones(tdi_Report *report, const Sums *sums, uint16_t owner, int count) {
    for (int i = 0; i < sums->zone_count; i++)
        if (sums->zones[i].owner == owner) {
            report->rows[report->row_count] = sums->zones[i];
            divide(&report->rows[report->row_count++], count);
        }
}

static void list_rows(tdi_Report *report, Sums *sums, int count) {
    qsort(sums->systems, (size_t)count, sizeof *sums->systems, longest_first);
    qsort(sums->zones, (size_t)sums->zone_count, sizeof *sums->zones, longest_first);
    for (int i = 0; i < count && sums->systems[i].time > 0; i++) {
        report->rows[report->row_count++] = sums->systems[i];
        list_zones(report, sums, sums->systems[i].name, report->ticks);
    }
    report->tick_rows = report->row_count;
    list_zones(report, sums, TDI_NAME_NONE, report->is_by_frame ? report->frames : report->ticks);
}

bool tdi_report_make(tdi_Report *report, tdi_Profile *profile, tdi_Spans spans, const td_World *world,
                     bool by_frame) {
    memset(report, 0, sizeof *report);
    report->is_by_frame = by_frame;
    Sums *sums = calloc(1, sizeof *sums);
    if (!sums)
        return td_error_set("there is no memory for the profiler's report");
    const Plan *plan = &world->sim->plan;
    for (int i = 0; i <= plan->count; i++) {
        const System *system = i < plan->count ? plan->ordered[i] : NULL;
        uint16_t name =
            system ? tdi_profile_name(profile, system->name_id, system->def.name) : TDI_NAME_ENGINE;
        sums->systems[i] = (tdi_ReportRow){name, name};
        sums->by_name[name] = &sums->systems[i];
    }
    for (uint64_t i = spans.first; i < spans.end; i++)
        add_span(report, sums, tdi_spans_at(spans, i));
    report->tick_time /= fmax(report->ticks, 1);
    report->frame_time /= fmax(report->frames, 1);
    for (int i = 0; i <= plan->count; i++) {
        divide(&sums->systems[i], report->ticks);
        report->work += sums->systems[i].work;
    }
    tdi_ReportRow *engine = &sums->systems[plan->count];
    engine->time = report->path_time = engine->work;
    engine->calls = engine->is_critical = true;
    report->least_path_time = engine->least;
    if (plan->ready) {
        tdi_report_find_path(report, world, sums->systems);
        tdi_report_find_waits(report, profile, world, sums->systems);
    }
    list_rows(report, sums, plan->count + 1);
    free(sums);
    return true;
}

const tdi_ReportRow *tdi_report_row(const tdi_Report *report, uint16_t name) {
    for (int i = 0; i < report->tick_rows; i++)
        if (!report->rows[i].is_zone && report->rows[i].name == name)
            return &report->rows[i];
    return NULL;
}

double tdi_report_speed_up(const tdi_Report *report) {
    return report->least_path_time > 0 ? report->work / report->least_path_time : 1;
}
