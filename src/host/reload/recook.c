#include "host/reload/recook.h"

#include "base/platform/clock.h"
#include "host/assets/names.h"
#include "host/cook/hash.h"
#include "tandem/string_id.h"

#include <stdio.h>
#include <string.h>

enum {
    WATCHED = 1,
    SCOUTED_A_FRAME = 16, // files, for where no alarm rings
};

#define ALERT_LOOK_NS 12000000

// So that code, backups and the list of ids cause no cook as they are saved.
static uint64_t digest_folder(const char *path) {
    uint64_t digest = 0;
    tdi_FolderList list;
    tdi_folder_list(path, &list);
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name;
        if (name[0] != '.' && (!tdi_name_is_no_asset(name) || tdi_name_is_of_settings(name)))
            digest = tdi_cook_hash_text(digest, name);
    }
    tdi_folder_list_free(&list);
    return digest | 1;
}

void tdi_recook_init(tdi_Recook *recook, const char *folder, const tdi_RunOptions *options) {
    *recook = (tdi_Recook){.options = *options,
                           .watch = tdi_watch(),
                           .told = td_hash_map(td_system_allocator(), sizeof(td_StringId), 0)};
    recook->watch.digest_folder = digest_folder;
    snprintf(recook->folder, sizeof recook->folder, "%s", folder);
}

void tdi_recook_free(tdi_Recook *recook) {
    if (recook->is_cooking) {
        tdi_thread_join(&recook->thread);
        tdi_batch_free(recook->cooked);
    }
    tdi_batch_free(recook->doubtful);
    tdi_batch_free(recook->ready);
    tdi_alarm_destroy(recook->alarm);
    tdi_watch_free(&recook->watch);
    td_hash_map_free(&recook->told);
}

static void cook(void *user) {
    tdi_Recook *recook = user;
    tdi_Manifest *manifest = recook->plan ? NULL : tdi_manifest_read(recook->folder);
    if (manifest)
        recook->plan = tdi_cook_plan(manifest, recook->options.asset_profile);
    tdi_manifest_free(manifest);
    recook->cooked = tdi_batch_cook(recook->plan, &recook->options);
    snprintf(recook->error, sizeof recook->error, "%s", td_error());
    atomic_store(&recook->is_done, true);
}

static tdi_RecookNews fail(tdi_Recook *recook) {
    recook->is_current = recook->is_awaited = false;
    td_log(TD_LOG_ERROR, "%s", td_error());
    return TDI_RECOOK_FAILED;
}

// Takes over the plan, which may be null.
static tdi_RecookNews start(tdi_Recook *recook, tdi_CookPlan *plan) {
    tdi_batch_free(recook->doubtful);
    recook->doubtful = NULL;
    recook->plan = plan;
    recook->is_stale = false;
    recook->began_ns = tdi_clock_ns();
    if (!plan)
        recook->read_ns = tdi_watch_date();
    atomic_store(&recook->is_done, false);
    recook->is_cooking = tdi_thread_start(&recook->thread, "cook", cook, recook);
    if (recook->is_cooking)
        return TDI_RECOOK_BUSY;
    tdi_cook_plan_free(plan);
    return fail(recook);
}

static void watch_all(tdi_Recook *recook, const td_Array *paths, int first, bool are_folders) {
    for (int i = first; i < paths->count; i++) {
        const char *path = ((char **)paths->items)[i];
        if (are_folders)
            tdi_alarm_add(recook->alarm, path);
        if (tdi_watch_has(&recook->watch, path))
            continue;
        bool shows_cuts = are_folders || tdi_name_shows_cuts(path);
        tdi_watch_add(&recook->watch, path, WATCHED | (shows_cuts ? TDI_WATCH_MAY_SHRINK : 0),
                      recook->read_ns);
        recook->is_alert = true;
    }
}

static void watch_batch(tdi_Recook *recook, const tdi_Batch *batch) {
    if (!recook->alarm)
        recook->alarm = tdi_alarm_create(recook->folder);
    watch_all(recook, &batch->plan->folders, 0, true);
    watch_all(recook, &batch->inputs, 0, false);
    watch_all(recook, &batch->packs, batch->cooked_count, false);
}

// What the cook before had too is not said again at every save.
static void tell_problems(tdi_Recook *recook, const tdi_Batch *batch) {
    td_HashMap told = td_hash_map(td_system_allocator(), sizeof(td_StringId), 0);
    const tdi_CookProblem *problem;
    for (int i = 0; (problem = tdi_batch_problem(batch, i)); i++) {
        td_StringId hash = td_id_hash(problem->message, strlen(problem->message));
        if (!td_hash_map_get(&recook->told, &hash))
            td_log(problem->is_warning ? TD_LOG_WARNING : TD_LOG_ERROR, "%s", problem->message);
        td_hash_map_put(&told, &hash, NULL);
    }
    td_hash_map_free(&recook->told);
    recook->told = told;
}

static uint64_t stamp_of(const tdi_Batch *batch) {
    uint64_t stamp = 0;
    for (int i = 0; i < batch->packs.count; i++) {
        const char *path = ((char **)batch->packs.items)[i];
        tdi_FileInfo info = {0};
        tdi_file_info(path, &info);
        stamp = tdi_cook_hash_text(stamp, path);
        stamp =
            tdi_cook_hash(stamp, (uint64_t[]){info.size, (uint64_t)info.modified_ns}, 2 * sizeof(uint64_t));
    }
    return stamp;
}

static tdi_RecookNews offer(tdi_Recook *recook, tdi_Batch *batch) {
    uint64_t stamp = stamp_of(batch);
    bool is_news = !recook->is_current || recook->is_awaited || stamp != recook->stamp;
    tell_problems(recook, batch);
    recook->planned = batch->plan->digest;
    recook->stamp = stamp;
    recook->is_current = true;
    recook->is_awaited = false;
    tdi_batch_free(is_news ? recook->ready : batch);
    recook->ready = is_news ? batch : recook->ready;
    return is_news ? TDI_RECOOK_READY : TDI_RECOOK_QUIET;
}

static tdi_RecookNews refuse(tdi_Recook *recook, tdi_Batch *batch) {
    tell_problems(recook, batch);
    tdi_batch_is_good(batch);
    tdi_batch_free(batch);
    recook->doubtful = NULL;
    recook->is_current = recook->is_awaited = false;
    return TDI_RECOOK_FAILED;
}

static tdi_RecookNews finish(tdi_Recook *recook, uint64_t now_ns) {
    tdi_thread_join(&recook->thread);
    recook->is_cooking = false;
    tdi_Batch *batch = recook->cooked;
    if (!batch) {
        td_error_set("%s", recook->error);
        return fail(recook);
    }
    // What it read may have been half written.
    bool is_outdated = recook->is_stale || recook->watch.is_waiting_for_file;
    watch_batch(recook, batch);
    if (is_outdated || (recook->is_alert && tdi_watch_is_stirring(&recook->watch))) {
        tdi_batch_free(batch);
        recook->is_stale = true;
        recook->watch.next_look_ns = 0;
        return TDI_RECOOK_BUSY;
    }
    if (tdi_batch_is_good(batch))
        return offer(recook, batch);
    if (recook->is_awaited || !recook->is_current)
        return refuse(recook, batch);
    recook->doubtful = batch;
    recook->doubt_ends_ns = now_ns + TDI_WATCH_PATIENCE_NS;
    return TDI_RECOOK_BUSY;
}

static tdi_Saves look(tdi_Recook *recook, uint64_t now_ns) {
    recook->is_alert |= tdi_alarm_has_rung(recook->alarm) || tdi_watch_scout(&recook->watch, SCOUTED_A_FRAME);
    if (!recook->is_alert || now_ns < recook->watch.next_look_ns)
        return (tdi_Saves){0};
    tdi_Saves saves = tdi_watch_poll(&recook->watch, now_ns);
    recook->watch.next_look_ns = now_ns + ALERT_LOOK_NS;
    recook->is_alert = recook->watch.is_waiting;
    recook->is_stale |= saves.kinds != 0;
    return saves;
}

tdi_RecookNews tdi_recook_poll(tdi_Recook *recook, uint64_t now_ns, tdi_Saves *saves) {
    *saves = look(recook, now_ns);
    if (recook->is_cooking)
        return atomic_load(&recook->is_done) ? finish(recook, now_ns) : TDI_RECOOK_BUSY;
    if (recook->is_stale)
        return recook->watch.is_waiting ? TDI_RECOOK_BUSY : start(recook, NULL);
    if (recook->watch.is_waiting_for_file)
        return TDI_RECOOK_BUSY;
    if (recook->doubtful)
        return now_ns < recook->doubt_ends_ns ? TDI_RECOOK_BUSY : refuse(recook, recook->doubtful);
    return TDI_RECOOK_QUIET;
}

tdi_RecookNews tdi_recook_prepare(tdi_Recook *recook, const tdi_Manifest *manifest) {
    recook->read_ns = tdi_watch_date();
    tdi_CookPlan *plan = tdi_cook_plan(manifest, recook->options.asset_profile);
    if (!plan)
        return fail(recook);
    if (recook->is_current && plan->digest == recook->planned) {
        tdi_cook_plan_free(plan);
        return TDI_RECOOK_QUIET;
    }
    if (tdi_cook_plan_is_empty(plan) && !recook->options.packs) {
        tdi_Batch *batch = tdi_batch_cook(plan, &recook->options);
        return batch ? offer(recook, batch) : fail(recook);
    }
    recook->is_awaited = true;
    return start(recook, plan);
}
