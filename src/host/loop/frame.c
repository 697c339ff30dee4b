// One frame: publish the past, start the ticks that are due, draw, and wait.
#include "host/loop/engine.h"

#include "base/assets/manager.h"
#include "base/platform/clock.h"
#include "base/profile/profile.h"
#include "tandem/clock.h"

#include <limits.h>
#include <stdio.h>

// Keeps this thread's message, or says who left none.
static void keep_error(char kept[TD_MAX_ERROR]) {
    snprintf(kept, TD_MAX_ERROR, "%s", td_error()[0] ? td_error() : "a callback failed and left no message");
}

static bool call(td_Engine *engine, td_TickFunction *callback) {
    td_error_clear();
    return !callback || callback(engine->world, engine->options.user);
}

static bool note_tick(td_Engine *engine, int ticks_to_come) {
    TDI_ZONE("note tick in the past");
    return td_past_note_tick(engine->past, engine->job.ends_early ? 0 : ticks_to_come);
}

static bool run_tick(td_Engine *engine, int ticks_to_come) {
    if (!call(engine, engine->options.before_tick) || !tdi_attachments_call(engine, TDI_MOMENT_FEED) ||
        !tdi_attachments_call(engine, TDI_MOMENT_BEFORE_TICK))
        return false;
    uint64_t began = tdi_clock_ns();
    if (!td_world_step(engine->world)) {
        tdi_attachments_tell_failure(engine);
        // The tick took its commands with it, and a second try needs its players.
        if (td_tick(engine->world) == engine->first_tick)
            tdi_engine_join_players(engine);
        return false;
    }
    tdi_TickTimes *times = &engine->job.times;
    times->seconds[times->count++ % TD_TICK_TIMES] = (float)(tdi_clock_ns() - began) / TDI_SECOND_NS;
    engine->played++;
    // Without a view a frame is many ticks, and nothing else uses the assets meanwhile.
    if (!engine->past && ticks_to_come > 0 && tdi_assets_generation(tdi_engine_assets(engine)) > 0)
        tdi_assets_tidy(tdi_engine_assets(engine));
    return tdi_attachments_call(engine, TDI_MOMENT_AFTER_TICK) &&
           (!engine->past || note_tick(engine, ticks_to_come)) && call(engine, engine->options.after_tick);
}

static void run_ticks(void *user) {
    td_Engine *engine = user;
    tdi_TickJob *job = &engine->job;
    for (int left = job->ticks; left > 0 && !job->failed && !job->ends_early; left--)
        job->failed = !run_tick(engine, left - 1);
    if (job->failed)
        keep_error(job->error);
}

void tdi_engine_set_failure(td_Engine *engine) {
    if (!engine->failure[0])
        engine->paused_before_failure = engine->paused;
    keep_error(engine->failure);
    engine->paused = true;
    engine->single_steps = 0;
}

void tdi_engine_recover(td_Engine *engine) {
    if (engine->failure[0])
        engine->paused = engine->paused_before_failure;
    engine->failure[0] = '\0';
}

// Pauses the engine. The first failure since ticks were started is the one that stays.
static bool fail(td_Engine *engine) {
    if (!engine->failure[0])
        tdi_engine_set_failure(engine);
    engine->paused = true;
    engine->single_steps = 0;
    return td_error_set("%s", engine->failure);
}

static bool prepare_view(td_Engine *engine, td_Frame *frame) {
    TDI_ZONE("publish the past");
    if (!td_past_publish(engine->past))
        return false;
    frame->engine = engine;
    frame->past = engine->past;
    frame->world = td_past_latest(engine->past);
    frame->has_hash = engine->wants_hash;
    frame->hash = engine->wants_hash ? td_world_hash(engine->world) : 0;
    engine->wants_hash = false;
    return true;
}

static uint64_t ticks_left(const td_Engine *engine) {
    return engine->played < engine->options.last_tick ? engine->options.last_tick - engine->played : 0;
}

static void wait_for_ticks(td_Engine *engine, td_JobCounter *counter) {
    if (td_jobs_done(counter))
        return;
    TDI_SPAN(TDI_SPAN_WAIT, "wait for ticks");
    td_jobs_wait(engine->jobs, counter);
}

static bool play_frame(td_Engine *engine, int ticks, td_Frame frame) {
    // The frame is still drawn after a failure here, to show it.
    bool began = tdi_attachments_begin_frame(engine, &ticks) || fail(engine);
    if (!began)
        ticks = 0;
    if ((uint64_t)ticks > ticks_left(engine))
        ticks = (int)ticks_left(engine);
    if ((engine->past && !prepare_view(engine, &frame)) ||
        (ticks > 0 && !engine->is_scripted && !tdi_controls_deliver(&engine->controls, engine->world)))
        return fail(engine);

    engine->in_frame = true;
    engine->job.ticks = ticks;
    engine->job.failed = engine->job.ends_early = false;
    td_JobCounter counter = {0};
    // With nothing to draw meanwhile, handing the ticks to another thread would only add a wake-up.
    if (ticks > 0)
        td_jobs_submit(engine->past ? engine->jobs : NULL, run_ticks, engine, &counter);
    td_error_clear();
    bool ok = !engine->past || engine->options.frame(&frame, engine->options.user) || fail(engine);
    engine->has_view_failed = !ok;
    wait_for_ticks(engine, &counter);
    engine->in_frame = false;

    engine->shown_times = engine->job.times;
    engine->quitting |= ticks_left(engine) == 0;
    tdi_controls_end_frame(&engine->controls);
    if (engine->job.failed) {
        td_error_set("%s", engine->job.error);
        ok = fail(engine);
    }
    if (!tdi_engine_release_commands(engine))
        ok = fail(engine);
    if (!tdi_attachments_call(engine, TDI_MOMENT_AFTER_FRAME))
        ok = fail(engine);
    tdi_assets_tidy(tdi_engine_assets(engine));
    if (!tdi_engine_apply_threading(engine))
        ok = fail(engine);
    return (began && ok) || fail(engine);
}

// The thread has the engine's track only meanwhile, since it may serve other engines too.
static bool run_frame(td_Engine *engine, int ticks, td_Frame frame) {
    tdi_Track *outer = tdi_this_track;
    tdi_this_track = engine->track;
    if (engine->track)
        engine->profile->world = engine->world;
    td_Zone zone = engine->track ? tdi_zone_open(TDI_SPAN_FRAME, TD_ID("frame"), "frame") : 0;
    bool ok = play_frame(engine, ticks, frame);
    td_zone_end(zone);
    tdi_this_track = outer;
    for (tdi_Attachment *each = engine->attachments; zone && each; each = each->next)
        if (each->frame_timed)
            each->frame_timed(each, engine->world);
    return ok;
}

bool td_engine_frame(td_Engine *engine, uint64_t elapsed_ns) {
    if (!tdi_engine_check_idle(engine, __func__))
        return false;
    uint64_t most_ns = (uint64_t)(engine->options.catch_up * TDI_SECOND_NS);
    if (elapsed_ns > most_ns)
        elapsed_ns = most_ns;
    // The past holds the ticks of the last frame, so it is blended by what that frame left over.
    td_Frame frame = {.dt = (float)elapsed_ns / TDI_SECOND_NS,
                      .alpha = (float)((double)engine->remainder / TDI_TICK_UNITS)};
    int ticks = engine->single_steps;
    engine->single_steps = 0;
    if (!engine->paused) {
        engine->remainder += elapsed_ns * td_tick_rate(engine->world) * engine->speed;
        ticks += (int)(engine->remainder / TDI_TICK_UNITS);
        engine->remainder %= TDI_TICK_UNITS;
    } else if (ticks > 0) {
        engine->remainder = TDI_TICK_UNITS - 1; // so that the step is seen whole
    }
    return run_frame(engine, ticks, frame);
}

bool td_engine_advance(td_Engine *engine, int ticks) {
    if (!tdi_engine_check_idle(engine, __func__) ||
        !tdi_engine_check_range(__func__, "ticks", ticks, 0, INT_MAX))
        return false;
    if (ticks > 0)
        engine->failure[0] = '\0';
    return run_frame(engine, ticks,
                     (td_Frame){.dt = (float)ticks / (float)td_tick_rate(engine->world), .alpha = 1});
}
