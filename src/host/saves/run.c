#include "host/saves/run.h"

#include "host/saves/state.h"

#include <stdlib.h>

static bool start_again(td_World *world, void *user) {
    (void)world;
    return tdi_game_start(((tdi_Run *)user)->game);
}

// Games without an id that have the same name get the same folder. It says which of them wrote there first,
// and that counts for as long as there is still a game in that place.
static void check_claim(td_Saves *saves, const tdi_Manifest *manifest) {
    char other[TDI_MAX_PATH] = "";
    uint64_t size = 0;
    tdi_shelf_peek(&saves->shelf, TDI_CLAIM_FILE, other, sizeof other - 1, &size);
    if (strcmp(other, manifest->absolute_folder) == 0)
        return;
    tdi_Manifest *first = other[0] ? tdi_manifest_read(other) : NULL;
    if (first && strcmp(tdi_game_id(first), tdi_game_id(manifest)) == 0)
        td_log(TD_LOG_WARNING,
               "this game shares its saves, in %s, with the game of the same name in %s; if they are not the "
               "same game, give one an \"id\" of its own in its game.json",
               saves->shelf.folder, other);
    else
        memcpy(saves->claim, manifest->absolute_folder, sizeof saves->claim);
    tdi_manifest_free(first);
}

bool tdi_run_open_saves(tdi_Run *run) {
    if (run->saves)
        return true;
    const tdi_RunOptions *given = &run->options;
    const tdi_Manifest *manifest = run->game->manifest;
    td_SavesOptions options = td_saves_defaults();
    options.game = tdi_game_id(manifest);
    options.folder = given->data;
    options.in_memory = given->replay || (!given->data && !given->is_live);
    options.repeatable = !given->is_live;
    options.start = start_again;
    options.user = run;
    run->saves = td_saves_open(&options);
    if (!run->saves && !options.in_memory && !options.folder) {
        td_log(TD_LOG_WARNING, "nothing will be kept beyond this run: %s", td_error());
        options.in_memory = true;
        run->saves = td_saves_open(&options);
    }
    if (!run->saves)
        return false;
    run->saves->is_deaf = given->replay;
    run->saves->owes_notice = options.in_memory && options.repeatable && given->mentions_memory;
    if (!options.in_memory && !options.folder && !manifest->has_id)
        check_claim(run->saves, manifest);
    td_error_clear();
    return true;
}

void tdi_run_close_saves(tdi_Run *run) {
    if (run->saves)
        tdi_saves_destroy(run->saves);
    run->saves = NULL;
}

static bool open_tool(tdi_Run *run) {
    return tdi_run_open_saves(run) && td_engine_use_saves(run->engine, run->saves);
}

static bool close_tool(tdi_Run *run, const char *failure) {
    (void)failure;
    tdi_engine_detach(run->engine, &run->saves->attachment);
    run->saves->engine = NULL;
    return tdi_saves_finish(run->saves, run->game->world);
}

const tdi_Tool tdi_saves_tool = {open_tool, close_tool};

static bool keep_given_progress(tdi_Run *run, const td_World *world) {
    const tdi_Progress *progress = &run->saves->progress;
    bool has_any = progress->bytes && tdi_persistent_any(world);
    void *copy = has_any ? malloc(progress->size) : NULL;
    if (has_any && !copy)
        return td_error_set("out of memory for the progress");
    free(run->progress);
    run->progress = copy ? memcpy(copy, progress->bytes, progress->size) : NULL;
    run->progress_size = copy ? progress->size : 0;
    return true;
}

static bool hand_over(tdi_Run *run, tdi_Game *game) {
    return tdi_run_open_saves(run) &&
           (game == run->game || tdi_progress_note(run->saves, run->game->world)) &&
           tdi_progress_give(run->saves, game->world);
}

bool tdi_run_give_progress(tdi_Run *run, tdi_Game *game) {
    return hand_over(run, game) && keep_given_progress(run, game->world);
}

static bool gains_persistent(const td_World *old, const td_World *world) {
    const Schema *schema = world->store->schema;
    for (int i = 0; i < schema->singleton_count; i++) {
        const TypeInfo *type = schema->singletons[i];
        const TypeInfo *former = type->persistent ? tdi_schema_find(old->store->schema, type->name) : NULL;
        if (type->persistent && !(former && former->persistent))
            return true;
    }
    return false;
}

// Snapshots from before the edit lack what it has brought back from the file.
bool tdi_run_carry_progress(tdi_Run *run, tdi_Game *game) {
    if (run->options.replay)
        return true;
    PersistentWatch watch = {0};
    tdi_persistent_changed(game->world, &watch);
    if (!hand_over(run, game))
        return false;
    return !tdi_persistent_changed(game->world, &watch) || !gains_persistent(run->game->world, game->world) ||
           tdi_progress_keep_copy(run->saves, "a rewind to before this edit would lose some of the progress");
}
