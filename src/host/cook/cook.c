#include "base/platform/clock.h"
#include "base/platform/stamp.h"
#include "host/cook/state.h"

#include <stdio.h>
#include <stdlib.h>

static void free_packers(tdi_Cook *cook) {
    for (int i = 0; i < TD_MAX_THREADS; i++) {
        if (cook->lanes[i].packer)
            tdi_packer_destroy(cook->lanes[i].packer);
        cook->lanes[i].packer = NULL;
    }
}

void tdi_cook_result_free(tdi_CookResult *result) {
    tdi_Cook *cook = (tdi_Cook *)result;
    if (!cook)
        return;
    if (cook->sources)
        tdi_sources_close(cook->sources);
    for (int i = 0; i < TD_MAX_THREADS; i++)
        tdi_arena_free(&cook->lanes[i].arena);
    tdi_arena_free(&cook->files_arena);
    tdi_arena_free(&cook->arena);
    td_release(td_system_allocator(), cook, sizeof *cook, _Alignof(tdi_Cook));
}

// Nobody has to remember to raise a version when a rule changes. It is taken once, since a build may replace
// the program under a running game.
static uint64_t engine_mark(void) {
    static _Atomic uint64_t known;
    char path[TDI_MAX_PATH];
    tdi_FileStamp stamp;
    if (!known)
        known = (tdi_path_executable(path) && tdi_file_stamp(path, &stamp) ? stamp.mark : tdi_clock_ns()) | 1;
    return known;
}

tdi_Cook *tdi_cook_begin(const tdi_CookOptions *options) {
    tdi_Cook *cook = td_allocate(td_system_allocator(), sizeof *cook, _Alignof(tdi_Cook));
    if (!cook)
        return NULL;
    td_Allocator *arena = &cook->arena.allocator;
    *cook = (tdi_Cook){.options = *options,
                       .engine = engine_mark(),
                       .root_edges = td_array(arena, sizeof(tdi_Edge)),
                       .units = td_array(arena, sizeof(tdi_Unit)),
                       .links = td_array(arena, sizeof(tdi_CookLink)),
                       .problems = td_array(arena, sizeof(tdi_CookProblem)),
                       .said = td_hash_map(arena, sizeof(uint64_t), 0),
                       .entries = td_array(arena, sizeof(tdi_Made *))};
    cook->unit_by_path = cook->link_by_path = td_hash_map(arena, sizeof(uint64_t), sizeof(int));
    cook->arena = cook->files_arena = tdi_arena(UINT64_MAX);
    for (int i = 0; i < TD_MAX_THREADS; i++)
        cook->lanes[i].arena = tdi_arena(UINT64_MAX);
    if (tdi_cook_config_read(&cook->config, options, &cook->arena) &&
        (cook->sources = tdi_sources_open_on(options->jobs, options->folder,
                                             options->leaves_no_trace ? NULL : options->cache,
                                             options->leaves_no_trace && !options->is_in_game)))
        return cook;
    tdi_cook_result_free(&cook->result);
    return NULL;
}

bool tdi_cook_has_memory(tdi_Cook *cook) {
    return !atomic_load(&cook->is_out_of_memory) ||
           td_error_set("there is not enough memory to cook the game");
}

static bool deliver(tdi_Cook *cook) {
    const tdi_CookOptions *options = &cook->options;
    if (cook->result.error_count || (options->approve && !options->approve(&cook->result, options->user)))
        return true;
    return !options->out || tdi_cook_write_output(cook);
}

static bool run_steps(tdi_Cook *cook) {
    tdi_cook_files_load(cook);
    tdi_cook_memory_load(cook);
    if (!tdi_cook_has_memory(cook) || tdi_database_has_failed(cook->database))
        return false;
    tdi_cook_reach(cook);
    free_packers(cook);
    if (!tdi_cook_has_memory(cook) || tdi_database_has_failed(cook->database))
        return false;
    tdi_cook_files_finish(cook);
    tdi_cook_gather_problems(cook);
    tdi_cook_link(cook);
    tdi_cook_memory_sweep(cook);
    tdi_Sources *sources = cook->sources;
    cook->sources = NULL;
    if (!tdi_sources_close(sources))
        tdi_cook_add_problem(cook, (tdi_CookProblem){td_error()}, -1);
    return tdi_cook_has_memory(cook) && tdi_cook_make_packs(cook) && tdi_cook_has_memory(cook) &&
           deliver(cook);
}

// Sets `*is_damaged` if it was the cache that failed.
static tdi_CookResult *attempt(const tdi_CookOptions *options, bool *is_damaged) {
    tdi_Cook *cook = tdi_cook_begin(options);
    if (!cook)
        return NULL;
    cook->database = tdi_database_open(options->cache, *is_damaged);
    bool ok = cook->database && run_steps(cook);
    *is_damaged = cook->database && !tdi_database_close(cook->database);
    cook->database = NULL;
    if (ok && !*is_damaged)
        return &cook->result;
    char message[TD_MAX_ERROR];
    snprintf(message, sizeof message, "%s", td_error());
    tdi_cook_result_free(&cook->result);
    td_error_set("%s", message);
    return NULL;
}

static void say_waiting(void *user) {
    const tdi_CookOptions *options = user;
    if (options->progress)
        options->progress(0, 0, "", options->user);
}

static bool lock_cache(const tdi_CookOptions *options, tdi_SystemObject *lock) {
    char path[TDI_MAX_PATH];
    if (!tdi_folder_make(options->cache) || !tdi_path_format(path, "%s/lock", options->cache))
        return false;
    return tdi_file_lock(path, lock, say_waiting, (void *)options) ||
           (tdi_folder_remove(path) && tdi_file_lock(path, lock, say_waiting, (void *)options));
}

tdi_CookResult *tdi_cook(const tdi_CookOptions *options) {
    tdi_SystemObject lock;
    if (!lock_cache(options, &lock))
        return NULL;
    char work[TDI_MAX_PATH];
    if (tdi_path_format(work, "%s/" TDI_WORK_FOLDER, options->cache))
        tdi_folder_remove(work);
    bool is_damaged = false;
    tdi_CookResult *result = attempt(options, &is_damaged);
    if (is_damaged)
        result = attempt(options, &is_damaged);
    tdi_file_unlock(lock);
    return result;
}
