// A report as text.
#include "host/profile/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_SYSTEMS = 15,
    MOST_ZONES = 6, // of each system
    MOST_OUTSIDE = 12,
    MOST_IN_PATH = 8,
    MOST_WAITS = 6,
    COLUMN = 11,
};

static char *format_scaled(double value, const char *const *units, int count, char out[TDI_NUMBER_SIZE]) {
    int unit = 0;
    for (; unit < count - 1 && value >= 999.5; unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2, scale = decimals == 2 ? 100 : 10;
    int parts = (int)lround(fmin(value, 1e6) * (decimals ? scale : 1));
    if (decimals)
        snprintf(out, TDI_NUMBER_SIZE, decimals == 2 ? "%d.%02d %s" : "%d.%d %s", parts / scale,
                 parts % scale, units[unit]);
    else
        snprintf(out, TDI_NUMBER_SIZE, "%d %s", parts, units[unit]);
    return out;
}

char *tdi_format_duration(double ns, char out[TDI_NUMBER_SIZE]) {
    return format_scaled(ns, (const char *const[]){"ns", "µs", "ms", "s"}, 4, out);
}

char *tdi_format_bytes(double bytes, char out[TDI_NUMBER_SIZE]) {
    return format_scaled(bytes, (const char *const[]){"B", "kB", "MB", "GB"}, 4, out);
}

char *tdi_format_tenths(double value, char out[TDI_NUMBER_SIZE]) {
    return tdi_format_f64(value < 100 ? round(value * 10) / 10 : round(value), out);
}

static void write_cell(tdi_TextBuilder *out, const char *text) {
    tdi_text_printf(out, "%*s", COLUMN + (strstr(text, "µ") != NULL), text);
}

static void write_row(tdi_TextBuilder *out, const tdi_Profile *profile, const tdi_ReportRow *row) {
    write_cell(out, TDI_DURATION_TEXT(row->time));
    write_cell(out, row->is_zone ? "" : TDI_DURATION_TEXT(row->work));
    write_cell(out, row->calls < 0.05 ? "<0.1" : TDI_TENTHS_TEXT(row->calls));
    tdi_text_printf(out, "  %c %s%s\n", row->is_critical ? '*' : ' ', row->is_zone && row->owner ? "  " : "",
                    profile->names[row->name]);
}

static void write_heading(tdi_TextBuilder *out, const char *work, const char *what) {
    tdi_text_printf(out, "\n%*s%*s%*s    %s\n", COLUMN, "time", COLUMN, work, COLUMN, "calls", what);
}

static void write_systems(tdi_TextBuilder *out, const tdi_Report *report, const tdi_Profile *profile) {
    write_heading(out, "work", "in a tick (* on the critical path)");
    int systems = 0, zones = 0;
    double rest = 0;
    for (const tdi_ReportRow *row = report->rows; row < report->rows + report->tick_rows; row++) {
        systems += !row->is_zone;
        zones = row->is_zone ? zones + 1 : 0;
        if (systems <= MOST_SYSTEMS && zones <= MOST_ZONES)
            write_row(out, profile, row);
        else if (!row->is_zone)
            rest += row->time;
    }
    if (systems <= MOST_SYSTEMS)
        return;
    write_cell(out, TDI_DURATION_TEXT(rest));
    tdi_text_printf(out, "%*s    %d more\n", 2 * COLUMN, "", systems - MOST_SYSTEMS);
}

// Of a long path only the longest systems are named.
static void write_path(tdi_TextBuilder *out, const tdi_Report *report, const tdi_Profile *profile) {
    const tdi_ReportRow *last = report->rows;
    for (int i = 0, count = 0; i < report->tick_rows && count < MOST_IN_PATH; i++)
        if (report->rows[i].is_critical && report->rows[i].name != TDI_NAME_ENGINE) {
            last = &report->rows[i];
            count++;
        }
    tdi_text_printf(out, "\nCritical path, %s:", TDI_DURATION_TEXT(report->path_time));
    for (int i = 0, skipped = 0, written = 0; i < report->path_count; i++) {
        bool named = tdi_report_row(report, report->path[i]) <= last;
        skipped += !named;
        if (skipped && (named || i == report->path_count - 1))
            tdi_text_printf(out, "%s (%d more)", written++ ? " >" : "", skipped);
        if (named)
            tdi_text_printf(out, "%s %s", written++ ? " >" : "", profile->names[report->path[i]]);
        skipped = named ? 0 : skipped;
    }
    tdi_text_printf(
        out,
        "%s\nEstimate: many cores could be up to %s times as fast as one (work %s, over a path of "
        "%s with every loop spread)\n",
        report->path_count ? "" : " the engine alone", TDI_TENTHS_TEXT(tdi_report_speed_up(report)),
        TDI_DURATION_TEXT(report->work), TDI_DURATION_TEXT(report->least_path_time));
}

static void write_waits(tdi_TextBuilder *out, const tdi_Report *report, const tdi_Profile *profile) {
    tdi_text_append(out, report->wait_count ? "\nKept apart, by the most that running together could save:\n"
                                            : "\nNo system loses time by waiting for another.\n");
    for (int i = 0; i < report->wait_count && i < MOST_WAITS; i++) {
        const tdi_Wait *wait = &report->waits[i];
        write_cell(out, TDI_DURATION_TEXT(wait->cost));
        tdi_text_printf(out, "  %s waits for %s: %s\n", profile->names[wait->later],
                        profile->names[wait->earlier], wait->reason);
    }
}

void tdi_report_write(const tdi_Report *report, const tdi_Profile *profile, tdi_TextBuilder *out) {
    if (report->ticks == 0) {
        tdi_text_append(out, "No tick has been profiled.\n");
        return;
    }
    tdi_text_printf(out, "Profile of %d tick%s: %s a tick; the slowest, tick %u, took %s\n", report->ticks,
                    report->ticks == 1 ? "" : "s", TDI_DURATION_TEXT(report->tick_time),
                    (unsigned)report->slowest_tick, TDI_DURATION_TEXT(report->slowest_tick_time));
    write_systems(out, report, profile);
    if (report->row_count > report->tick_rows)
        write_heading(out, "", report->is_by_frame ? "outside ticks, in a frame" : "between ticks");
    for (int i = report->tick_rows; i < report->row_count && i < report->tick_rows + MOST_OUTSIDE; i++)
        write_row(out, profile, &report->rows[i]);
    write_path(out, report, profile);
    write_waits(out, report, profile);
}
