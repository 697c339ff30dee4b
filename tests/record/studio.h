// A small game in the scratch folder, run with a recorder.
#pragma once

#include "base/scratch_folder.h"

#include "base/platform/process.h"
#include "host/loop/engine.h"
#include "host/record/reader.h"
#include "host/record/spool.h"
#include "tandem/tandem.h"

#include <stdio.h>

#define ACTIONS \
    "{\"actions\": {\"walk\": {\"negative\": \"a\", \"positive\": \"d\"}, \"trip\": {\"button\": \"t\"}}}"
#define RULES                                                   \
    "local G = td.singleton('Tally', { sum = 0, said = '' })\n" \
    "local Say = td.command('Say', { text = '', n = 1 })\n"     \
    "td.on(Say, function(say) G.sum = G.sum + say.n; G.said = say.text end)\n"

// Declared from C, so that it is the same for every version of the Lua.
static inline void walk(td_World *world, const td_Batch *batch) {
    (void)batch;
    if (td_input_presses(world, 0, TD_ID("trip")) == 99)
        td_fail(world, "tripped \x1b[2J over");
    td_Transform at =
        td_transform_at(td_vec2_add(td_input_axis(world, 1, TD_ID("walk")), td_input_pointer(world, 0)));
    if (td_tick(world) % 7 == 0 && td_tick(world) < 100)
        td_add(world, td_spawn(world, 0), TD_TRANSFORM, &at);
}

static inline tdi_RunOptions studio_options(const char *record) {
    static char game[TDI_MAX_PATH];
    if (!tdi_file_info(IN_SCRATCH("game/sim.lua"), NULL)) {
        put_text("game/game.json", ACTIONS);
        put_text("game/sim.lua", RULES);
    }
    assert_ok(tdi_environment_set("XDG_DATA_HOME", IN_SCRATCH("data")));
    return (tdi_RunOptions){.game = scratch_path(game, "game"),
                            .headless = true,
                            .ticks = UINT64_MAX,
                            .seed = 42,
                            .threads = 1,
                            .simd = td_simd_best(),
                            .record = record,
                            .keeps_failures = true};
}

static inline tdi_Run *open_studio(const tdi_RunOptions *options) {
    tdi_Run *run = tdi_run_open(options);
    assert_ok(run);
    assert_ok(td_system(tdi_run_world(run), &(td_SystemDef){.name = "walk", .run = walk}));
    return run;
}

static inline tdi_Run *begin_studio(const char *record) {
    tdi_RunOptions options = studio_options(record);
    tdi_Run *run = open_studio(&options);
    assert_ok(tdi_run_begin(run, NULL));
    return run;
}

static inline void end_studio(tdi_Run *run) {
    assert_ok(tdi_run_end(run, true));
    tdi_run_close(run);
}

static inline void trip(tdi_Run *run) {
    assert_ok(td_world_input(tdi_run_world(run), 0, &(td_PlayerInput){.actions[1].presses = 99}));
    assert_refused(td_engine_advance(run->engine, 1), "tripped");
}

static inline void load_state(tdi_Recording *recording, td_World *world) {
    size_t size = 0;
    const void *state = tdi_recording_state(recording, &size);
    assert_ok(state && td_world_load(world, state, size));
}

// Plays what is left of a recording in a new world, which must meet every hash. Returns the last tick.
static inline tdi_RecordItem play_back(tdi_Recording *recording, uint64_t *hash) {
    tdi_RunOptions options = studio_options(NULL);
    tdi_Run *run = open_studio(&options);
    td_World *world = tdi_run_world(run);
    tdi_RecordItem item, last = {0};
    for (bool is_first = true;; is_first = false) {
        assert_ok(tdi_recording_next(recording, &item));
        if (item.kind == TDI_ITEM_END)
            break;
        if (item.has_state && (is_first || item.kind == TDI_ITEM_JUMP))
            load_state(recording, world);
        if (item.kind == TDI_ITEM_TICK) {
            assert_ok(tdi_record_feed(&item, world));
            assert_int_equal(td_world_step(world), !item.failure);
            last = item;
        }
        assert_true(tdi_record_hash_matches(item.hash, td_world_hash(world)));
    }
    *hash = td_world_hash(world);
    tdi_run_close(run);
    return last;
}
