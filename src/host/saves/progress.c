// The file of the persistent singletons. It follows the running world.
#include "host/saves/state.h"

#include "base/platform/clock.h"
#include "sim/world/sim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LOOK_INTERVAL_NS UINT64_C(100000000)
#define WRITE_INTERVAL_NS UINT64_C(2000000000)

static void replace_bytes(tdi_Progress *progress, void *bytes, size_t size) {
    td_release(td_system_allocator(), progress->bytes, progress->size, 1);
    progress->bytes = bytes;
    progress->size = size;
}

void tdi_progress_free(tdi_Progress *progress) {
    replace_bytes(progress, NULL, 0);
}

static bool submit(td_Saves *saves, const char *name) {
    const tdi_Progress *progress = &saves->progress;
    if (!progress->bytes)
        return true;
    tdi_Chore chore = {TDI_CHORE_PROGRESS, .header = tdi_save_header(TDI_SAVE_PROGRESS, saves->game),
                       .bytes = tdi_chore_copy(progress->bytes, progress->size), .size = progress->size};
    snprintf(chore.name, sizeof chore.name, "%s", name);
    chore.header.date_ns = tdi_saves_date(saves);
    return chore.bytes && tdi_saves_submit(saves, &chore);
}

// These two give the reason that is in this thread's message.

static void leave_alone(td_Saves *saves) {
    tdi_progress_free(&saves->progress);
    saves->progress.is_blocked = true;
    td_log(TD_LOG_WARNING, "%s. It is left as it is, and no progress is kept until it is removed",
           td_error());
}

static void put_aside(td_Saves *saves) {
    char reason[TD_MAX_ERROR], name[64];
    snprintf(reason, sizeof reason, "%s", td_error());
    int number = 0;
    do
        snprintf(name, sizeof name, "progress-unreadable-%d.tdsave", ++number);
    while (number < 1000 && tdi_shelf_has(&saves->shelf, name));
    if (!tdi_shelf_has(&saves->shelf, name) && tdi_shelf_rename(&saves->shelf, TDI_PROGRESS_FILE, name)) {
        td_log(TD_LOG_WARNING, "%s. It is kept as %s, and the game's progress begins again", reason, name);
        return;
    }
    td_error_set("%s", reason);
    leave_alone(saves);
}

// Only a spoilt file makes way for a new one. Any other is whole for the build that wrote it.
static bool read_file(td_Saves *saves, const td_World *world) {
    if (!tdi_shelf_has(&saves->shelf, TDI_PROGRESS_FILE))
        return true;
    char path[TDI_MAX_PATH];
    tdi_SaveHeader header = {0};
    uint64_t file_size = 0;
    size_t size = 0;
    bool opens = tdi_shelf_peek(&saves->shelf, TDI_PROGRESS_FILE, &header, sizeof header, &file_size);
    void *state = opens ? tdi_saves_read(saves, TDI_PROGRESS_FILE, TDI_SAVE_PROGRESS, world, &size) : NULL;
    saves->writer.progress_date_ns = header.date_ns;
    bool ok = true;
    if (!state && opens && !tdi_save_is_for_another(&header, saves->game)) {
        put_aside(saves);
    } else if (state && tdi_persistent_check_version(world, state, size)) {
        replace_bytes(&saves->progress, tdi_chore_copy(state, size), size);
        ok = saves->progress.bytes;
    } else {
        if (state && tdi_shelf_path(&saves->shelf, TDI_PROGRESS_FILE, path))
            td_error_set("%s: %s", path, td_error());
        leave_alone(saves);
    }
    free(state);
    return ok;
}

void tdi_progress_mention_other(td_Saves *saves, const tdi_Chore *chore) {
    if (chore->kept_others_progress && !saves->progress.has_mentioned_other)
        td_log(TD_LOG_WARNING,
               "another copy of the game has changed the progress, which this one replaces; the other's is "
               "kept as %s/" TDI_OTHERS_PROGRESS_FILE,
               saves->shelf.folder);
    saves->progress.has_mentioned_other |= chore->kept_others_progress;
}

// It is named by its contents, so that meeting the same loss again makes no second copy.
bool tdi_progress_keep_copy(td_Saves *saves, const char *reason) {
    char name[64], path[TDI_MAX_PATH];
    snprintf(name, sizeof name, "progress-earlier-%08" PRIx32 ".tdsave",
             (uint32_t)td_id_hash(saves->progress.bytes, saves->progress.size));
    if (tdi_shelf_is_in_memory(&saves->shelf) || tdi_shelf_has(&saves->shelf, name))
        return true;
    if (!submit(saves, name) || !tdi_shelf_path(&saves->shelf, name, path))
        return false;
    tdi_writer_wait(&saves->writer);
    saves->progress.is_blocked |= !tdi_shelf_has(&saves->shelf, name);
    if (saves->progress.is_blocked)
        td_log(TD_LOG_WARNING, "%s. It cannot be copied to %s, so none is kept in this run", reason, path);
    else
        td_log(TD_LOG_WARNING, "%s; all of it is kept as %s", reason, path);
    return true;
}

bool tdi_progress_give(td_Saves *saves, td_World *world) {
    tdi_Progress *progress = &saves->progress;
    if (!tdi_persistent_any(world))
        return true;
    bool is_from_file = !progress->is_read, lossy = false;
    if (is_from_file && !read_file(saves, world))
        return false;
    progress->is_read = true;
    if (progress->bytes && !tdi_persistent_load(world, progress->bytes, progress->size, &lossy)) {
        char path[TDI_MAX_PATH];
        // What was readable a moment ago is refused by an edit, which its author can take back.
        if (!is_from_file || !tdi_shelf_path(&saves->shelf, TDI_PROGRESS_FILE, path))
            return td_error_set("the progress cannot be carried over to the new code: %s", td_error());
        td_error_set("%s: %s", path, td_error());
        leave_alone(saves);
    }
    if (lossy && !tdi_progress_keep_copy(saves, "some of the progress does not fit the game's code"))
        return false;
    tdi_persistent_changed(world, &progress->watch); // so that a game which changes nothing writes nothing
    td_error_clear();
    return true;
}

bool tdi_progress_note(td_Saves *saves, td_World *world) {
    tdi_Progress *progress = &saves->progress;
    if (world->sim->broken || !tdi_persistent_changed(world, &progress->watch))
        return true;
    size_t size = 0;
    void *bytes = tdi_persistent_save(world, progress->bytes, progress->size, td_system_allocator(), &size);
    if (!bytes) {
        progress->watch = (PersistentWatch){0};
        return false;
    }
    progress->is_unwritten = true;
    replace_bytes(progress, bytes, size);
    return true;
}

bool tdi_progress_write(td_Saves *saves, td_World *world, bool at_once) {
    tdi_Progress *progress = &saves->progress;
    if (!progress->is_read || progress->is_blocked || (!at_once && tdi_clock_ns() < progress->next_write_ns))
        return true;
    bool ok = !world || tdi_progress_note(saves, world);
    bool is_settled = ok && !progress->is_unwritten;
    progress->next_write_ns = tdi_clock_ns() + (is_settled ? LOOK_INTERVAL_NS : WRITE_INTERVAL_NS);
    if (is_settled)
        return true;
    ok = ok && submit(saves, TDI_PROGRESS_FILE);
    progress->is_unwritten &= !ok;
    return ok;
}
