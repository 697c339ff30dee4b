// What recorded spans say about a game: its time by system, its critical path, and why systems wait.
#pragma once

#include "base/core/text.h"
#include "base/profile/profile.h"
#include "tandem/system.h"

// A system or a wait with less than this share of a tick's work is left out of the path and of the advice.
#define TDI_NEGLIGIBLE_SHARE 0.001

enum {
    TDI_MAX_ZONE_ROWS = 512,
    TDI_MAX_WAITS = 12,
};

// A stretch of the log, or of a copy.
typedef struct tdi_Spans {
    const tdi_Span *items;
    uint64_t first, end;
} tdi_Spans;

static inline const tdi_Span *tdi_spans_at(tdi_Spans spans, uint64_t index) {
    return &spans.items[index % TDI_LOG_SPANS];
}

// A system, the engine's part of a tick, or a zone. Times are means, in nanoseconds.
typedef struct tdi_ReportRow {
    uint16_t name, owner; // equal but for a zone
    bool is_zone, is_critical, is_tallied;
    double time;  // from its start to its end; for a zone, summed over the threads that opened it
    double work;  // on all threads, less waiting; 0 for a zone
    double least; // the time if its loops were spread over any number of threads
    double longest, calls;
} tdi_ReportRow;

typedef struct tdi_Wait {
    uint16_t earlier, later;
    double cost; // the shorter of their times, which is the most that running together could save
    char reason[1024];
} tdi_Wait;

typedef struct tdi_Report {
    int ticks, frames;
    double tick_time, slowest_tick_time, frame_time;
    uint32_t slowest_tick;

    // The longest first, each with its zones after it, by the tick. From `tick_rows` on come the zones that
    // lie outside ticks, by the frame, or by the tick in a run that draws nothing.
    int row_count, tick_rows;
    tdi_ReportRow rows[TD_MAX_SYSTEMS + 1 + TDI_MAX_ZONE_ROWS];
    bool is_by_frame;

    int path_count;
    uint16_t path[TD_MAX_SYSTEMS];
    double path_time, work, least_path_time; // all three include the engine's part

    int wait_count;
    tdi_Wait waits[TDI_MAX_WAITS]; // the most costly first
} tdi_Report;

// Not in a tick. Systems that `world` no longer has are left out.
bool tdi_report_make(tdi_Report *report, tdi_Profile *profile, tdi_Spans spans, const td_World *world,
                     bool by_frame);

// The row of a system or of the engine, or null.
const tdi_ReportRow *tdi_report_row(const tdi_Report *report, uint16_t name);

// How many times faster than one thread any number could be; 1 where nothing was measured.
double tdi_report_speed_up(const tdi_Report *report);

void tdi_report_write(const tdi_Report *report, const tdi_Profile *profile, tdi_TextBuilder *out);

// Such as "850 ns", "12.4 µs" or "3.07 ms", in any locale.
char *tdi_format_duration(double ns, char out[TDI_NUMBER_SIZE]);
// Such as "12 kB" or "3.4 MB".
char *tdi_format_bytes(double bytes, char out[TDI_NUMBER_SIZE]);
// With one decimal, unless that is 0.
char *tdi_format_tenths(double value, char out[TDI_NUMBER_SIZE]);

#define TDI_DURATION_TEXT(ns) tdi_format_duration(ns, (char[TDI_NUMBER_SIZE]){0})
#define TDI_BYTES_TEXT(bytes) tdi_format_bytes((double)(bytes), (char[TDI_NUMBER_SIZE]){0})
#define TDI_TENTHS_TEXT(value) tdi_format_tenths(value, (char[TDI_NUMBER_SIZE]){0})

// For report.c. `systems` are by their position in the plan, which is ready.
void tdi_report_find_path(tdi_Report *report, const td_World *world, tdi_ReportRow *systems);
void tdi_report_find_waits(tdi_Report *report, const tdi_Profile *profile, const td_World *world,
                           const tdi_ReportRow *systems);
