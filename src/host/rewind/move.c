// Taking a run to another position, and all that must be put right around the world.
#include "host/rewind/rewind.h"

#include "base/core/text.h"
#include "base/profile/zone.h"
#include "host/loop/engine.h"
#include "sim/history/history.h"
#include "sim/world/sim.h"
#include "tandem/messages.h"

#include <math.h>
#include <stdio.h>

#define PATIENCE_SECONDS 2
#define PREPARING_SECONDS 0.006 // of each frame
#define LEAST_PREPARED_TICKS 2  // so that it gains on real time

void tdi_rewind_ask(tdi_Rewind *rewind, double ticks, double patience) {
    rewind->asked_at = rewind->is_asked ? rewind->asked_at : rewind->shown.position;
    rewind->asked = rewind->is_asked ? rewind->asked + ticks : ticks;
    rewind->patience = rewind->is_asked ? fmax(rewind->patience, patience) : patience;
    rewind->is_asked = true;
}

static double mean_tick_seconds(const td_Engine *engine) {
    float seconds[TD_TICK_TIMES];
    int count = td_engine_tick_times(engine, seconds, TD_TICK_TIMES);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += seconds[i];
    return count ? sum / count : 0;
}

// Where the wanted tick is lost or too costly to reach, it is an earlier one. The world then stays there
// until further requests have caught up with it.
static uint64_t choose_target(tdi_Rewind *rewind, td_HistorySpan span) {
    int direction = rewind->asked > 0   ? 1
                    : rewind->asked < 0 ? -1
                    : rewind->was_asked ? rewind->direction
                                        : 1;
    if (!rewind->was_asked || direction != rewind->direction)
        rewind->wanted = (double)rewind->asked_at;
    rewind->direction = direction;
    rewind->wanted = fmin(fmax(rewind->wanted - rewind->asked, (double)span.oldest), (double)span.newest);

    tdi_HistoryRoute route = tdi_history_route(rewind->history, (uint64_t)llround(rewind->wanted));
    double each = mean_tick_seconds(rewind->run->engine);
    if ((double)(route.to - route.from) * each > rewind->patience)
        route.to = route.from + (uint64_t)ceil(rewind->patience / each);
    return (direction > 0) == (route.to < span.position) ? route.to : span.position;
}

// The next tick sees a press or a release wherever the keys differ from how they were held back then.
static void match_keys(td_Engine *engine) {
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        for (int i = 0; i < TD_MAX_ACTIONS; i++) {
            td_ActionInput *now = &engine->controls.slots[player].actions[i];
            td_ActionInput then = engine->world->sim->input[player].actions[i];
            bool is_down = now->x || now->y, was_down = then.x || then.y;
            now->presses = is_down && !was_down;
            now->releases = was_down && !is_down;
        }
    }
}

static tdi_RewindMark *mark_here(const tdi_Rewind *rewind) {
    tdi_RewindMark *mark = tdi_rewind_mark_at(rewind, rewind->shown.position);
    return mark && mark->position == rewind->shown.position ? mark : NULL;
}

// Returns whether any of the waiting commands belong to a jump at this position.
static bool note_waiting(tdi_Rewind *rewind) {
    tdi_RewindMark *mark = mark_here(rewind);
    int count = 0;
    const Command *waiting = mark ? tdi_journal_waiting(rewind->run->engine->world->sim, &count) : NULL;
    for (int i = 0; i < count; i++) {
        const td_SaveAnswer *answer = waiting[i].value.items;
        if (waiting[i].type->id == TD_PLAYER_JOINED)
            mark->joining |= 1U << waiting[i].player;
        else if (waiting[i].type->id == TD_PLAYER_LEFT)
            mark->leaving |= 1U << waiting[i].player;
        else if (waiting[i].type->id == TD_LOADED && !answer->failure.length)
            snprintf(mark->loaded, sizeof mark->loaded, "%s", td_text(&answer->slot));
    }
    return count && (mark->joining || mark->leaving || mark->loaded[0]);
}

static bool send_again(const tdi_RewindMark *mark, td_World *world) {
    bool ok = true;
    for (int player = 0; ok && player < TD_MAX_PLAYERS; player++)
        ok = (!(mark->joining >> player & 1) || td_world_command(world, player, TD_PLAYER_JOINED, NULL)) &&
             (!(mark->leaving >> player & 1) || td_world_command(world, player, TD_PLAYER_LEFT, NULL));
    td_SaveAnswer answer = {{mark->loaded, (int32_t)strlen(mark->loaded)}};
    return ok && (!mark->loaded[0] || td_world_command(world, -1, TD_LOADED, &answer));
}

static bool go_to(tdi_Rewind *rewind, uint64_t target) {
    td_Engine *engine = rewind->run->engine;
    uint64_t restores = engine->world->sim->restores;
    bool ok = td_history_seek(rewind->history, engine->world, target);
    if (engine->world->sim->restores == restores)
        return ok;
    if (!rewind->has_moved && note_waiting(rewind))
        tdi_journal_drop_waiting(engine->world->sim);
    // A failure that comes back in every frame is not worth ending in every frame.
    if (!rewind->has_moved || !rewind->was_asked)
        tdi_engine_recover(engine);
    rewind->has_moved = engine->is_rewound = true;
    uint64_t position = td_history_span(rewind->history).position;
    const tdi_RewindMark *mark = tdi_rewind_mark_at(rewind, position);
    if (mark)
        engine->played = mark->played + (position - mark->position);
    return ok;
}

// Beyond the pace at which ticks can be run, snapshots follow one another fast enough by themselves.
static bool look_behind(tdi_Rewind *rewind) {
    td_Engine *engine = rewind->run->engine;
    if (!rewind->has_moved || !rewind->was_asked || rewind->direction < 0)
        return true;
    double each = fmax(mean_tick_seconds(engine), 1e-6);
    double ticks = fmax(LEAST_PREPARED_TICKS, PREPARING_SECONDS / each);
    return rewind->asked > ticks || each * ticks > rewind->patience ||
           tdi_history_prepare(rewind->history, engine->world, (int)ticks);
}

bool tdi_rewind_move(tdi_Rewind *rewind) {
    TDI_ZONE("rewind");
    bool ok = !rewind->shown.snapshots || tdi_history_notice(rewind->history, rewind->run->engine->world);
    if (ok && rewind->shown.snapshots) {
        td_HistorySpan span = td_history_span(rewind->history);
        uint64_t target = choose_target(rewind, span);
        ok = (target == span.position || go_to(rewind, target)) && look_behind(rewind);
        rewind->shown = td_history_span(rewind->history);
    }
    if (rewind->has_moved)
        match_keys(rewind->run->engine);
    rewind->is_asked = false;
    rewind->was_asked = true;
    return ok;
}

bool tdi_rewind_settle(tdi_Rewind *rewind) {
    td_Engine *engine = rewind->run->engine;
    const tdi_RewindMark *mark = rewind->has_moved ? mark_here(rewind) : NULL;
    if (!rewind->has_moved)
        note_waiting(rewind);
    rewind->has_moved = false;
    return (!engine->is_rewound || tdi_engine_jumped(engine, (tdi_Jump){TDI_JUMP_REWIND})) &&
           (!mark || send_again(mark, engine->world));
}

static bool check_request(const td_Engine *engine, const char *call, double seconds) {
    if (!tdi_engine_check(engine, call))
        return false;
    if (!isfinite(seconds))
        return td_error_set("%s: seconds is %s; expected a finite number", call, TDI_F64_TEXT(seconds));
    if (!engine->rewind)
        return td_error_set("%s: only `tandem run` keeps a history; a host of your own can use td_History",
                            call);
    const tdi_Manifest *manifest = engine->rewind->run->game->manifest;
    return manifest->rewind_memory ||
           td_error_set("%s: rewinding is off, since limits.rewind_mib is 0 in %s", call, manifest->path);
}

// Any more than this is as far as can be, and sums stay finite.
static double ticks_in(const td_Engine *engine, double seconds) {
    return fmin(fmax(seconds, -1e12), 1e12) * engine->rewind->tick_rate;
}

bool td_engine_rewind(td_Engine *engine, double seconds) {
    if (!check_request(engine, __func__, seconds))
        return false;
    tdi_rewind_ask(engine->rewind, ticks_in(engine, seconds), PATIENCE_SECONDS);
    return true;
}

bool td_engine_rewind_ticks(td_Engine *engine, int ticks) {
    if (!check_request(engine, __func__, 0))
        return false;
    tdi_rewind_ask(engine->rewind, ticks, PATIENCE_SECONDS);
    return true;
}

td_RewindRange td_engine_rewind_range(const td_Engine *engine) {
    if (!tdi_engine_check(engine, __func__) || !engine->rewind)
        return (td_RewindRange){0};
    td_HistorySpan span = engine->rewind->shown;
    int64_t back = (int64_t)(span.position - span.oldest), forward = (int64_t)(span.newest - span.position);
    double rate = engine->rewind->tick_rate;
    return (td_RewindRange){(double)back / rate, (double)forward / rate, back, forward};
}

bool tdi_rewind_now(td_Engine *engine, double seconds, double *moved) {
    if (!tdi_engine_check_idle(engine, "rewind") || !check_request(engine, "rewind", seconds))
        return false;
    tdi_Rewind *rewind = engine->rewind;
    td_HistorySpan span = rewind->shown;
    if (!span.snapshots)
        return td_error_set("rewind: this run has no history");
    if (seconds && span.position == (seconds > 0 ? span.oldest : span.newest))
        return td_error_set("rewind: there is nothing %s than this", seconds > 0 ? "earlier" : "later");
    rewind->is_asked = rewind->was_asked = false;
    tdi_rewind_ask(rewind, ticks_in(engine, seconds), PATIENCE_SECONDS);
    bool ok = tdi_rewind_move(rewind);
    rewind->was_asked = false;
    *moved = ((double)span.position - (double)rewind->shown.position) / rewind->tick_rate;
    return ok;
}
