// An engine's life, and what it says of itself.
#include "host/loop/engine.h"

#include "base/core/text.h"
#include "base/profile/profile.h"
#include "sim/world/world.h"
#include "tandem/clock.h"
#include "tandem/messages.h"
#include "tandem/system.h"

#include <stdlib.h>

bool tdi_engine_check(const td_Engine *engine, const char *call) {
    if (!engine)
        td_error_set("%s: the engine is null", call);
    return engine;
}

bool tdi_engine_check_idle(const td_Engine *engine, const char *call) {
    return tdi_engine_check(engine, call) &&
           (!engine->in_frame || td_error_set("%s: called in a frame; expected between frames", call));
}

bool tdi_engine_check_range(const char *call, const char *what, int value, int least, int most) {
    return (value >= least && value <= most) ||
           td_error_set("%s: %s is %d; expected %d to %d", call, what, value, least, most);
}

td_Assets *tdi_engine_assets(const td_Engine *engine) {
    return engine->world->foundation->assets;
}

td_EngineOptions td_engine_defaults(void) {
    return (td_EngineOptions){.schedule = TD_SCHEDULE_GRAPH,
                              .players = 1,
                              .frame_cap = 240,
                              .catch_up = 0.125,
                              .last_tick = UINT64_MAX};
}

bool tdi_engine_join_players(td_Engine *engine) {
    for (int player = 0; player < engine->options.players; player++)
        if (!td_player_present(engine->world, player) &&
            !td_world_command(engine->world, player, TD_PLAYER_JOINED, NULL))
            return false;
    return true;
}

static bool start(td_Engine *engine) {
    const td_EngineOptions *options = &engine->options;
    if (!(options->catch_up >= 0.1 && options->catch_up <= 10))
        return td_error_set("td_engine_create: catch_up is %s; expected 0.1 to 10",
                            TDI_F64_TEXT(options->catch_up));
    if (!tdi_engine_check_range("td_engine_create", "players", options->players, 0, TD_MAX_PLAYERS) ||
        !td_engine_set_frame_cap(engine, options->frame_cap))
        return false;
    if (options->frame) {
        engine->past = td_past_create(engine->world);
        if (!engine->past)
            return false;
    }
    return td_engine_set_schedule(engine, options->schedule, options->threads) &&
           tdi_engine_join_players(engine);
}

td_Engine *td_engine_create(td_World *world, const td_EngineOptions *options) {
    td_Engine *engine = world ? calloc(1, sizeof *engine) : NULL;
    if (!engine) {
        td_error_set("td_engine_create: %s", world ? "out of memory" : "the world is null");
        return NULL;
    }
    engine->world = world;
    engine->options = options ? *options : td_engine_defaults();
    engine->first_tick = engine->played = td_tick(world);
    engine->quitting = engine->first_tick >= engine->options.last_tick;
    engine->core_count = td_core_count();
    engine->speed = TDI_SPEED_ONE;
    engine->controls.is_local[0] = true;
    for (int worker = 0; worker < TD_MAX_THREADS; worker++)
        engine->cores[worker] = -1;
    if (!start(engine)) {
        td_engine_destroy(engine);
        return NULL;
    }
    return engine;
}

void td_engine_destroy(td_Engine *engine) {
    if (!engine || !tdi_engine_check_idle(engine, __func__))
        return;
    tdi_engine_stop_threads(engine);
    tdi_profile_destroy(engine->profile);
    td_past_destroy(engine->past);
    free(engine);
}

static bool check_past(const td_Engine *engine, const char *call) {
    return tdi_engine_check_idle(engine, call) &&
           (engine->past || td_error_set("%s: the engine has no frame callback, so it keeps no past", call));
}

bool td_engine_watch(td_Engine *engine, td_Type type) {
    return check_past(engine, __func__) && td_past_watch(engine->past, type);
}

bool td_engine_watch_removals(td_Engine *engine, td_Type component) {
    return check_past(engine, __func__) && td_past_watch_removals(engine->past, component);
}

const td_Past *td_engine_past(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? engine->past : NULL;
}

int td_engine_tick_times(const td_Engine *engine, float *seconds, int capacity) {
    if (!tdi_engine_check(engine, __func__))
        return 0;
    if (capacity < 0 || (!seconds && capacity > 0))
        return td_error_set("td_engine_tick_times: expected an array and a capacity of 0 or more");
    const tdi_TickTimes *times = &engine->shown_times;
    int count = times->count < TD_TICK_TIMES ? (int)times->count : TD_TICK_TIMES;
    if (count > capacity)
        count = capacity;
    for (int i = 0; i < count; i++)
        seconds[i] = times->seconds[(times->count - count + i) % TD_TICK_TIMES];
    return count;
}

bool td_engine_ask_hash(td_Engine *engine) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    engine->wants_hash = true;
    return true;
}

const char *td_engine_failure(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) && engine->failure[0] ? engine->failure : NULL;
}

bool td_engine_quit(td_Engine *engine) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    engine->quitting = true;
    return true;
}

bool td_engine_quitting(const td_Engine *engine) {
    return !tdi_engine_check(engine, __func__) || engine->quitting;
}
