// The file of the persistent singletons. It follows the running world.
#include "host/saves/state.h"

#include "base/platform/clock.h"
#include "sim/world/sim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NAME "progress.tdsave"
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

static void *copy_of(const void *bytes, size_t size) {
    void *copy = td_allocate(td_system_allocator(), size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static bool submit(td_Saves *saves, const char *name) {
    const tdi_Progress *progress = &saves->progress;
    if (!progress->bytes)
        return true;
    tdi_Chore chore = {TDI_CHORE_PROGRESS, .header = tdi_save_header(TDI_SAVE_PROGRESS, saves->game),
                       .bytes = copy_of(progress->bytes, progress->size), .size = progress->size};
    snprintf(chore.name, sizeof chore.name, "%s", name);
    chore.header.date_ns = tdi_saves_date(saves);
    return chore.bytes && tdi_saves_submit(saves, &chore);
}

// For the reason in this thread's message.
static void put_aside(td_Saves *saves) {
    char reason[TD_MAX_ERROR], name[64];
    snprintf(reason, sizeof reason, "%s", td_error());
    tdi_progress_free(&saves->progress);
    int number = 0;
    do
        snprintf(name, sizeof name, "progress-unreadable-%d.tdsave", ++number);
    while (number < 1000 && tdi_shelf_has(&saves->shelf, name));
    saves->progress.is_blocked =
        tdi_shelf_has(&saves->shelf, name) || !tdi_shelf_rename(&saves->shelf, NAME, name);
    if (saves->progress.is_blocked)
        td_log(TD_LOG_WARNING, "%s. It is left as it is, and no progress is kept in this run", reason);
    else
        td_log(TD_LOG_WARNING, "%s. It is kept as %s, and the game's progress begins again", reason, name);
}

static bool read_file(td_Saves *saves, const td_World *world) {
    tdi_Progress *progress = &saves->progress;
    if (!tdi_shelf_has(&saves->shelf, NAME))
        return true;
    size_t size = 0;
    void *state = tdi_saves_read(saves, NAME, TDI_SAVE_PROGRESS, world, &size);
    if (!state) {
        put_aside(saves);
        return true;
    }
    replace_bytes(progress, copy_of(state, size), size);
    free(state);
    return progress->bytes;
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
        if (!is_from_file || !tdi_shelf_path(&saves->shelf, NAME, path))
            return td_error_set("the progress cannot be carried over to the new code: %s", td_error());
        td_error_set("%s: %s", path, td_error());
        put_aside(saves);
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
    ok = ok && submit(saves, NAME);
    progress->is_unwritten &= !ok;
    return ok;
}
