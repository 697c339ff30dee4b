#include "host/profile/profiler.h"

#include "base/platform/signals.h"
#include "host/loop/engine.h"
#include "host/profile/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Within a frame a track is collected only once it has this many spans, which spares short ticks.
#define WORTH_COLLECTING 256
#define SAMPLE_INTERVAL_NS 50000000
#define MOST_TAGS_IN_SUMMARY 8

static void sample(tdi_Profiler *profiler, td_World *world, bool anyway) {
    tdi_Profile *profile = profiler->run->engine->profile;
    uint64_t now = tdi_profile_lately(profile);
    if (now < profiler->next_sample && !anyway)
        return;
    profiler->next_sample = now + SAMPLE_INTERVAL_NS;
    tdi_MemoryRows *memory = &profiler->memory;
    tdi_memory_rows_update(memory, profiler->run, world);
    tdi_profile_log_counter(profile, "entities", now, (uint64_t)memory->entities);
    tdi_profile_log_counter(profile, "bytes of the process", now, memory->resident);
    for (int i = 0; i < memory->count; i++) {
        char name[TDI_MAX_NAME];
        snprintf(name, sizeof name, "bytes of %s", memory->rows[i].tag);
        tdi_profile_log_counter(profile, name, now, memory->rows[i].used);
    }
}

// So that Ctrl-C leaves a trace. A window and a recorder end the run in good order themselves.
static bool catches_interrupts(const tdi_Run *run) {
    const tdi_RunOptions *options = &run->options;
    return options->profile && options->headless && !options->record && !options->replay;
}

static bool after_frame(tdi_Attachment *self, td_World *world) {
    (void)world;
    const tdi_Run *run = ((tdi_Profiler *)self)->run;
    if (!catches_interrupts(run) || !tdi_interrupt_has_come() || td_engine_quitting(run->engine))
        return true;
    td_engine_quit(run->engine);
    return run->options.ticks == UINT64_MAX || td_error_set("interrupted");
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    tdi_Profiler *profiler = (tdi_Profiler *)self;
    tdi_profile_collect(profiler->run->engine->profile, WORTH_COLLECTING);
    sample(profiler, world, false);
    if (catches_interrupts(profiler->run) && tdi_interrupt_has_come())
        tdi_engine_end_frame_early(profiler->run->engine);
    return true;
}

static void frame_timed(tdi_Attachment *self, td_World *world) {
    tdi_Profiler *profiler = (tdi_Profiler *)self;
    tdi_Profile *profile = profiler->run->engine->profile;
    tdi_profile_collect(profile, 0);
    sample(profiler, world, false);
    if (profiler->picture)
        tdi_picture_add_frame(profiler->picture, world, &profiler->memory);
}

bool tdi_profiler_is_recording(const tdi_Run *run) {
    return run->engine->track;
}

static bool apply(tdi_Profiler *profiler, bool on) {
    td_Engine *engine = profiler->run->engine;
    if (on == tdi_profiler_is_recording(profiler->run))
        return true;
    if (!tdi_engine_set_profiling(engine, on))
        return false;
    tdi_profile_collect(engine->profile, 0);
    if (on)
        profiler->first = engine->profile->logged;
    profiler->attachment.after_tick = on ? after_tick : NULL;
    return true;
}

bool tdi_profiler_record(tdi_Run *run, bool on) {
    tdi_Profiler *profiler = run->profiler;
    profiler->is_asked = on || run->options.profile;
    return apply(profiler, profiler->is_asked || profiler->picture);
}

bool tdi_profiler_show(tdi_Run *run, bool on) {
    tdi_Profiler *profiler = run->profiler;
    if (on && run->options.headless)
        return td_error_set("a headless run has no window for the profiler's overlay");
    if (on == (profiler->picture != NULL))
        return true;
    if (!apply(profiler, on || profiler->is_asked))
        return false;
    tdi_picture_destroy(profiler->picture);
    profiler->picture = on ? tdi_picture_create(run->engine->profile) : NULL;
    return !on || profiler->picture;
}

static tdi_Spans recorded(const tdi_Profiler *profiler) {
    tdi_Profile *profile = profiler->run->engine->profile;
    if (!profile)
        return (tdi_Spans){0};
    tdi_profile_collect(profile, 0);
    uint64_t oldest = tdi_profile_oldest(profile);
    return (tdi_Spans){profile->log, oldest > profiler->first ? oldest : profiler->first, profile->logged};
}

static void write_memory(const tdi_MemoryRows *memory, tdi_TextBuilder *out) {
    tdi_text_printf(out, "\n%d entities; memory:", memory->entities);
    for (int i = 0; i < memory->count && i < MOST_TAGS_IN_SUMMARY; i++)
        tdi_text_printf(out, "%s %s %s", i ? "," : "", memory->rows[i].tag,
                        TDI_BYTES_TEXT(memory->rows[i].used));
    if (memory->resident)
        tdi_text_printf(out, "; the process holds %s", TDI_BYTES_TEXT(memory->resident));
    tdi_text_append_char(out, '\n');
}

static bool check_recorded(const tdi_Run *run) {
    return run->engine->profile ||
           td_error_set("the profiler has not recorded anything yet; `profile start` begins");
}

bool tdi_profiler_summary(tdi_Run *run, tdi_TextBuilder *out) {
    tdi_Profiler *profiler = run->profiler;
    tdi_Profile *profile = run->engine->profile;
    if (!check_recorded(run))
        return false;
    tdi_Report *report = malloc(sizeof *report);
    if (!report)
        return td_error_set("there is no memory for the profiler's report");
    tdi_Spans spans = recorded(profiler);
    bool ok = tdi_report_make(report, profile, spans, run->engine->world, run->engine->past);
    if (ok)
        tdi_report_write(report, profile, out);
    free(report);
    tdi_memory_rows_update(&profiler->memory, run, run->engine->world);
    write_memory(&profiler->memory, out);
    if (spans.first > profiler->first)
        tdi_text_printf(out, "Only the last %d events are kept, so earlier ticks are left out.\n",
                        TDI_LOG_SPANS);
    if (tdi_profile_dropped(profile))
        tdi_text_printf(out, "%" PRIu64 " events are missing: a thread keeps %d in a tick, nested %d deep.\n",
                        tdi_profile_dropped(profile), TDI_TRACK_SPANS, TDI_ZONE_DEPTH);
    return ok && !out->failed;
}

static bool write_trace(tdi_Run *run, const char *path) {
    return tdi_trace_write(path, run->engine->profile, recorded(run->profiler), run->game->manifest->name);
}

bool tdi_profiler_write_trace(tdi_Run *run, const char *path) {
    return check_recorded(run) && write_trace(run, path);
}

static void destroy(tdi_Run *run) {
    if (catches_interrupts(run))
        tdi_interrupts_release();
    tdi_engine_detach(run->engine, &run->profiler->attachment);
    tdi_picture_destroy(run->profiler->picture);
    free(run->profiler);
    run->profiler = NULL;
}

// The empty trace proves that the path can be written.
static bool open_profiler(tdi_Run *run) {
    run->profiler = calloc(1, sizeof *run->profiler);
    if (!run->profiler)
        return td_error_set("there is no memory for the profiler");
    *run->profiler = (tdi_Profiler){{.after_frame = after_frame, .frame_timed = frame_timed}, run};
    tdi_engine_attach(run->engine, &run->profiler->attachment);
    if (catches_interrupts(run))
        tdi_interrupts_catch(true);
    const char *path = run->options.profile;
    if (!path || (write_trace(run, path) && tdi_profiler_record(run, true)))
        return true;
    destroy(run);
    return td_error_set("--profile: %s", td_error());
}

static bool finish_profile(tdi_Run *run) {
    sample(run->profiler, run->engine->world, true);
    tdi_TextBuilder summary = {td_system_allocator()};
    bool ok = tdi_profiler_summary(run, &summary);
    fputs(tdi_text_string(&summary), stdout);
    fflush(stdout);
    tdi_text_free(&summary);
    return (ok && tdi_profiler_write_trace(run, run->options.profile)) ||
           td_error_set("--profile: %s", td_error());
}

static bool close_profiler(tdi_Run *run, const char *failure) {
    (void)failure;
    bool ok = !run->options.profile || finish_profile(run);
    destroy(run);
    return ok;
}

const tdi_Tool tdi_profiler_tool = {open_profiler, close_profiler};
