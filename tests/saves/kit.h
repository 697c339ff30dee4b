// A tiny game in C, stepped by hand, with its saves in the scratch folder.
#pragma once

#include "base/scratch_folder.h"
#include "tandem/tandem.h"

#include <stdio.h>

#define FIXTURES TANDEM_SOURCE_DIR "/tests/saves/fixtures"

typedef struct Run {
    int32_t ticks, roll, unlocked_at_start;
} Run;

typedef struct Unlocks {
    int32_t level;
} Unlocks;

static struct {
    td_World *world;
    td_Saves *saves;
    td_Type run, unlocks;
    void (*rule)(td_World *world); // called in the next tick only
    bool start_fails;
    char heard[8192], log[8192];
} game;

static inline Run *run_state(void) {
    return td_singleton_mut(game.world, game.run);
}

static inline Unlocks *unlocks(void) {
    return td_singleton_mut(game.world, game.unlocks);
}

static inline void add_text(char text[8192], const char *a, const char *b, const char *c) {
    snprintf(text + strlen(text), 8192 - strlen(text), "%s%s%s", a, b, c);
}

static inline void play(td_World *world, const td_Batch *batch) {
    (void)batch;
    ((Run *)td_singleton_mut(world, game.run))->ticks++;
    if (game.rule)
        game.rule(world);
}

static inline void hear(td_World *world, const td_Batch *batch) {
    (void)world;
    const td_SaveAnswer *answer = batch->message;
    add_text(game.heard, batch->user, " ", td_text(&answer->slot));
    add_text(game.heard, answer->failure.length ? ": " : "", td_text(&answer->failure), ";");
}

static inline void hear_list(td_World *world, const td_Batch *batch) {
    (void)world;
    const td_List *list = &((const td_SavesListed *)batch->message)->slots;
    add_text(game.heard, "slots", "", "");
    for (int i = 0; i < list->count; i++)
        add_text(game.heard, " ", td_text(&((const td_SaveSlot *)list->items)[i].slot), "");
    add_text(game.heard, ";", "", "");
}

static inline bool start(td_World *world, void *user) {
    (void)user;
    td_Random random = td_random_for(world, 0);
    *run_state() = (Run){.roll = td_random_int(&random, 1, 1 << 30), .unlocked_at_start = unlocks()->level};
    return !game.start_fails || td_error_set("no start today");
}

static inline void keep_log(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    add_text(game.log, line, "\n", "");
}

static inline void declare_game(void) {
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    assert_ok(game.world = td_world_create(NULL));
    td_World *world = game.world;
    assert_ok(game.run =
                  td_singleton(world, &(td_TypeDef){TD_STRUCT(Run, TD_FIELD(Run, ticks, TD_I32),
                                                              TD_FIELD(Run, roll, TD_I32),
                                                              TD_FIELD(Run, unlocked_at_start, TD_I32))}));
    assert_ok(game.unlocks =
                  td_singleton(world, &(td_TypeDef){TD_STRUCT(Unlocks, TD_FIELD(Unlocks, level, TD_I32)),
                                                    .persistent = true}));
    assert_ok(td_system(world, &(td_SystemDef){"play", play}) &&
              td_system(world, &(td_SystemDef){"saved", hear, "saved", .on = TD_SAVED}) &&
              td_system(world, &(td_SystemDef){"loaded", hear, "loaded", .on = TD_LOADED}) &&
              td_system(world, &(td_SystemDef){"deleted", hear, "deleted", .on = TD_SAVE_DELETED}) &&
              td_system(world, &(td_SystemDef){"listed", hear_list, .on = TD_SAVES_LISTED}));
}

static inline td_SavesOptions usual_options(void) {
    td_SavesOptions options = td_saves_defaults();
    options.game = "kit";
    options.folder = scratch;
    options.repeatable = true;
    options.start = start;
    return options;
}

static inline void open_game_with(td_SavesOptions options) {
    declare_game();
    assert_ok(game.saves = td_saves_open(&options));
    assert_ok(td_saves_start(game.saves, game.world));
}

static inline void open_game(void) {
    open_game_with(usual_options());
}

static inline bool close_game(void) {
    bool ok = td_saves_close(game.saves, game.world);
    td_world_destroy(game.world);
    memset(&game, 0, sizeof game);
    return ok;
}

// Returns the answers that the tick heard.
static inline const char *step(void (*rule)(td_World *world)) {
    game.rule = rule;
    game.heard[0] = 0;
    assert_ok(td_world_step(game.world) && td_saves_serve(game.saves, game.world));
    game.rule = NULL;
    return game.heard;
}

// These two ask as a view would, and return the failure, or "".

static inline const char *only_outcome(void) {
    assert_ok(td_saves_serve(game.saves, game.world));
    td_SaveOutcomes outcomes = td_saves_outcomes(game.saves);
    assert_int_equal(outcomes.count, 1);
    return outcomes.outcomes[0].failure;
}

static inline const char *save(const char *slot) {
    assert_ok(td_saves_save(game.saves, slot, NULL));
    return only_outcome();
}

static inline const char *load(const char *slot) {
    assert_ok(td_saves_load(game.saves, slot));
    return only_outcome();
}

// The names in the scratch folder, each followed by a space.
static inline const char *files(void) {
    static char names[8192];
    tdi_FolderList list;
    assert_ok(tdi_folder_list(scratch, &list));
    names[0] = 0;
    for (int i = 0; i < list.count; i++)
        add_text(names, list.entries[i].name, " ", "");
    tdi_folder_list_free(&list);
    return names;
}

// Without waiting for the disk.
static inline void put_bytes(const char *name, const void *bytes, size_t size) {
    remove(IN_SCRATCH(name));
    FILE *file = fopen(IN_SCRATCH(name), "wbe");
    assert_ok(file);
    assert_true(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static inline void assert_file_holds(const char *name, const void *bytes, size_t size) {
    size_t found_size = 0;
    char *found = tdi_file_read(IN_SCRATCH(name), &found_size);
    assert_ok(found);
    assert_int_equal(found_size, size);
    assert_memory_equal(found, bytes, size);
    free(found);
}

static inline int end_game(void **state) {
    close_game();
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    return remove_scratch(state);
}

#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, end_game)
