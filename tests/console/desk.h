// A console on the shop, which stands for a game in C alone, with all that the console says and tells kept.
#pragma once

#include "base/platform/process.h"
#include "base/scratch_folder.h"
#include "console/shop.h"
#include "host/console/console.h"
#include "host/loop/engine.h"
#include "tandem/tandem.h"

#include <stdio.h>

static struct {
    tdi_Attachment attachment;
    tdi_Run run;
    tdi_Console *console;
    td_World *world;
    char said[16384];
    int jumps;
    tdi_JumpKind jump_kind;
    char jump_text[256];
    int cheers; // that the view has seen
    float hero_x;
} desk;

static inline void keep_said(tdi_Tone tone, const char *text, void *user) {
    (void)user;
    size_t length = strlen(desk.said);
    snprintf(desk.said + length, sizeof desk.said - length, "%s%s%s", length ? "\n" : "",
             tone == TDI_TONE_ERROR ? "error: " : "", text);
}

static inline bool keep_jump(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)self, (void)world;
    desk.jumps++;
    desk.jump_kind = jump->kind;
    snprintf(desk.jump_text, sizeof desk.jump_text, "%s", jump->text);
    return true;
}

static inline bool watch_frame(const td_Frame *frame, void *user) {
    (void)user;
    desk.cheers += td_events(frame->world, td_type_find(frame->world, "Cheer")).count;
    const td_Transform *now = td_get(frame->world, ENTITY(0), TD_TRANSFORM);
    const td_Transform *before = td_get(td_past_previous(frame->past), ENTITY(0), TD_TRANSFORM);
    desk.hero_x = now && before ? td_lerpf(before->position.x, now->position.x, frame->alpha) : 0;
    return true;
}

static inline int open_desk(void **state) {
    if (make_scratch(state))
        return 1;
    tdi_Run *run = &desk.run;
    put_text("sim.lua", "");
    run->options = (tdi_RunOptions){scratch, .ticks = UINT64_MAX, .threads = 1, .simd = td_simd_best()};
    assert_ok(tdi_environment_set("XDG_CACHE_HOME", scratch));
    assert_ok(run->game = tdi_game_create(tdi_manifest_read(scratch), &run->options));
    desk.world = run->game->world;
    assert_ok(tdi_file_remove(IN_SCRATCH("sim.lua")) && shop_declare(desk.world) && shop_start(desk.world));
    assert_ok(tdi_run_create_engine(run, watch_frame) && td_engine_watch(run->engine, TD_TRANSFORM));
    assert_ok(desk.console = tdi_console_create(run, keep_said, NULL));
    assert_ok(tdi_engine_jumped(run->engine, (tdi_Jump){TDI_JUMP_START}));
    desk.attachment.jumped = keep_jump;
    tdi_engine_attach(run->engine, &desk.attachment);
    return 0;
}

static inline int close_desk(void **state) {
    tdi_console_destroy(desk.console);
    td_engine_destroy(desk.run.engine);
    tdi_game_destroy(desk.run.game);
    memset(&desk, 0, sizeof desk);
    return remove_scratch(state);
}

#define DESK_TEST(name) cmocka_unit_test_setup_teardown(name, open_desk, close_desk)

// What the console says to a line that must succeed.
static inline const char *ask(const char *line) {
    desk.said[0] = '\0';
    if (!tdi_console_run(desk.console, line))
        fail_msg("'%s' failed: %s", line, td_error());
    return desk.said;
}

// A tenth of a second.
static inline void pass_frame(void) {
    assert_ok(td_engine_frame(desk.run.engine, TDI_SECOND_NS / 10 + TDI_SECOND_NS / 200));
}
