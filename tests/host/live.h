// A game in the scratch folder that reloads as it would in a window, by a clock of the test's own.
#pragma once

#include "saving.h"

#include "base/platform/clock.h"
#include "base/platform/thread.h"
#include "host/loop/engine.h"
#include "host/reload/reload.h"
#include "tandem/clock.h"
#include "tandem/debug.h"

// Stands in for the view: it reads view.lua, and counts what is done to it.
typedef struct ViewCounts {
    int opened, reopened, closed;
    tdi_ViewStart start;
    bool refuses;
} ViewCounts;

static struct {
    tdi_Run *run;
    td_Engine *engine;
    tdi_Reloader *reloader;
    uint64_t now_ns;
    int loads, failures;
    ViewCounts view;
    char printed[200], log[16384];
} live;

static inline bool reopen_view(tdi_Game *game, td_Engine *engine, void *user) {
    (void)engine, (void)user;
    live.view.reopened++;
    return tdi_lua_check_file(game->lua, TDI_VIEW_FILE);
}

static inline bool open_view(tdi_Game *game, td_Engine *engine, tdi_ViewStart start, void *user) {
    (void)game, (void)engine, (void)user;
    live.view.opened++;
    live.view.start = start;
    return !live.view.refuses || td_error_set("the view refuses");
}

static inline void close_view(tdi_Game *game, void *user) {
    (void)game, (void)user;
    live.view.closed++;
}

static inline bool draw_nothing(const td_Frame *frame, void *user) {
    (void)frame, (void)user;
    return true;
}

static inline void keep_printed(const char *line, size_t length, uint64_t tick, void *user) {
    (void)length, (void)tick, (void)user;
    snprintf(live.printed, sizeof live.printed, "%s", line);
}

static inline void keep_log(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    static tdi_Mutex lock;
    tdi_mutex_lock(&lock);
    snprintf(live.log + strlen(live.log), sizeof live.log - strlen(live.log), "%s\n", line);
    tdi_mutex_unlock(&lock);
}

static inline td_World *live_world(void) {
    return tdi_run_world(live.run);
}

// Lets so much time pass without a tick, and as much more as the compiler needs.
static inline void wait_ms(int ms) {
    live.loads = live.failures = 0;
    for (int left = ms; left > 0; left -= tdi_reloader_is_compiling(live.reloader) ? 0 : 5) {
        if (tdi_reloader_is_compiling(live.reloader))
            tdi_sleep_ns(1000000);
        tdi_ReloadResult result = tdi_reloader_poll(live.reloader, live.now_ns += 5000000);
        live.loads += result == TDI_RELOAD_DONE;
        live.failures += result == TDI_RELOAD_FAILED;
    }
    assert_ok(td_world_set_output(live_world(), keep_printed, NULL));
}

static inline void expect_one_load(void) {
    wait_ms(1000);
    if (live.loads != 1 || live.failures != 0)
        fail_msg("%d loads and %d failures; expected one load:\n%s", live.loads, live.failures, live.log);
    assert_null(td_engine_failure(live.engine));
}

static inline void expect_failure(const char *part) {
    wait_ms(1000);
    assert_true(live.loads == 0 && live.failures > 0 && td_engine_paused(live.engine));
    assert_contains(td_engine_failure(live.engine), part);
    assert_contains(live.log, part);
}

// Lets a tick's worth of real time pass, and returns the last line printed, or "" if there was none.
static inline const char *next_frame(void) {
    live.printed[0] = '\0';
    td_engine_frame(live.engine, TDI_SECOND_NS / td_tick_rate(live_world()) + 1);
    return live.printed;
}

static inline void open_live(const char *input) {
    tdi_RunOptions options = {scratch, .ticks = UINT64_MAX, .threads = 2, .simd = td_simd_best(),
                              .input = input};
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    assert_ok(live.run = tdi_run_open(&options));
    assert_ok(live.engine = tdi_run_create_engine(live.run, draw_nothing));
    assert_ok(live.reloader = tdi_reloader_create(live.run, live.engine,
                                                  &(tdi_ViewHooks){open_view, reopen_view, close_view}));
}

static inline int end_live(void **state) {
    tdi_reloader_destroy(live.reloader);
    td_engine_destroy(live.engine);
    tdi_run_close(live.run);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    memset(&live, 0, sizeof live);
    return remove_scratch(state);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end_live)
