#include "host/profile/trace.h"

#include "base/platform/overwrite.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TRACE_VERSION 1
#define CHUNK_BYTES (1 << 16)

static void write_text(tdi_TextBuilder *out, const char *text) {
    tdi_text_append_char(out, '"');
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        uint32_t code;
        size = (size_t)tdi_utf8_decode(text, left, &code);
        if (size == 0 || code < ' ' || code == '"' || code == '\\')
            tdi_text_printf(out, "\\u%04x", size ? (unsigned)code : 0xfffd);
        else
            tdi_text_append_n(out, text, size);
        size += size == 0;
    }
    tdi_text_append_char(out, '"');
}

// In microseconds, exact to the nanosecond, so that rounding cannot make a span outlast the one around it.
static void write_time(tdi_TextBuilder *out, const char *key, uint64_t ns) {
    tdi_text_printf(out, ",\"%s\":%" PRIu64 ".%03u", key, ns / 1000, (unsigned)(ns % 1000));
}

static void write_thread(tdi_TextBuilder *out, int track) {
    bool is_worker = track < TD_MAX_THREADS;
    tdi_text_printf(
        out,
        ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"%s %d%s\"}}",
        track + 1, is_worker ? "worker" : "background", is_worker ? track : track - TD_MAX_THREADS,
        track == 0 ? " (main)" : "");
}

static void write_span(tdi_TextBuilder *out, const tdi_Profile *profile, const tdi_Span *span) {
    static const char *const categories[] = {
        [TDI_SPAN_FRAME] = "frame",   [TDI_SPAN_TICK] = "tick",      [TDI_SPAN_SYSTEM] = "system",
        [TDI_SPAN_SERIAL] = "engine", [TDI_SPAN_LOOP] = "piece",     [TDI_SPAN_PIECE] = "piece",
        [TDI_SPAN_WAIT] = "wait",     [TDI_SPAN_ENGINE] = "engine",  [TDI_SPAN_ZONE] = "zone",
        [TDI_SPAN_TALLY] = "zone",    [TDI_SPAN_COUNTER] = "counter"};
    const char *phase = span->kind == TDI_SPAN_COUNTER ? "C" : span->kind == TDI_SPAN_TALLY ? "i" : "X";
    tdi_text_printf(out, ",\n{\"ph\":\"%s\",\"pid\":1,\"tid\":%d,\"cat\":\"%s\",\"name\":", phase,
                    span->track + 1, categories[span->kind]);
    write_text(out, profile->names[span->name]);
    write_time(out, "ts", span->begin);
    if (span->kind == TDI_SPAN_COUNTER) {
        tdi_text_printf(out, ",\"args\":{\"value\":%" PRIu64 "}", span->end);
    } else if (span->kind == TDI_SPAN_TALLY) {
        tdi_text_printf(out, ",\"s\":\"t\",\"args\":{\"calls\":%" PRIu32, span->count);
        write_time(out, "total_us", (uint64_t)span->self);
        tdi_text_append_char(out, '}');
    } else {
        write_time(out, "dur", span->end - span->begin);
    }
    if (span->kind == TDI_SPAN_TICK)
        tdi_text_printf(out, ",\"args\":{\"tick\":%" PRIu32 "}", span->count);
    if (span->kind == TDI_SPAN_PIECE && span->owner && span->owner != span->name) {
        tdi_text_append(out, ",\"args\":{\"system\":");
        write_text(out, profile->names[span->owner]);
        tdi_text_append_char(out, '}');
    }
    tdi_text_append_char(out, '}');
}

static void write_head(tdi_TextBuilder *out, const tdi_Profile *profile, tdi_Spans spans, const char *title) {
    tdi_text_printf(
        out,
        "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"tandem_trace\":%d,\"earlier_events\":%" PRIu64
        ",\"dropped_events\":%" PRIu64 "},\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
        TRACE_VERSION, spans.first, profile ? tdi_profile_dropped(profile) : 0);
    write_text(out, title);
    tdi_text_append(out, "}}");
    for (int i = 0; profile && i < profile->track_count; i++)
        write_thread(out, profile->tracks[i]->number);
}

// Readers take events that begin together in the order of the file, so the outer must come first.
static int outer_first(const void *first, const void *second) {
    const tdi_Span *a = *(const tdi_Span *const *)first, *b = *(const tdi_Span *const *)second;
    return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin) : a->depth - b->depth;
}

static bool flush(tdi_TextBuilder *out, FILE *file) {
    bool ok = !out->failed && fwrite(out->data, 1, out->length, file) == out->length;
    tdi_text_clear(out);
    return ok;
}

bool tdi_trace_write(const char *path, const tdi_Profile *profile, tdi_Spans spans, const char *title) {
    size_t count = (size_t)(spans.end - spans.first);
    const tdi_Span **order = (const tdi_Span **)malloc((count + 1) * sizeof(const tdi_Span *));
    if (!order)
        return td_error_set("%s: out of memory", path);
    FILE *file = tdi_file_overwrite(path);
    if (!file) {
        free((void *)order);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        order[i] = tdi_spans_at(spans, spans.first + i);
    qsort((void *)order, count, sizeof(const tdi_Span *), outer_first);
    tdi_TextBuilder out = {td_system_allocator()};
    write_head(&out, profile, spans, title);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        write_span(&out, profile, order[i]);
        ok = out.length < CHUNK_BYTES || flush(&out, file);
    }
    tdi_text_append(&out, "\n]}\n");
    ok = tdi_file_close(file, path, ok && flush(&out, file));
    tdi_text_free(&out);
    free((void *)order);
    return ok;
}
