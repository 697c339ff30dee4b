// The life of a td_Saves, and what its parts have in common.
#include "host/saves/state.h"

#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/world/sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

td_SavesOptions td_saves_defaults(void) {
    return (td_SavesOptions){0};
}

static bool open_shelf(td_Saves *saves, const td_SavesOptions *options) {
    char root[TDI_MAX_PATH], folder[TDI_MAX_PATH];
    if (options->in_memory || options->folder)
        return tdi_shelf_open(&saves->shelf, options->in_memory ? NULL : options->folder);
    return tdi_path_user_data(root) && tdi_path_format(folder, "%s/tandem/%s", root, options->game) &&
           tdi_shelf_open(&saves->shelf, folder);
}

void tdi_saves_destroy(td_Saves *saves) {
    tdi_writer_close(&saves->writer);
    tdi_shelf_close(&saves->shelf);
    tdi_progress_free(&saves->progress);
    tdi_settings_free(&saves->settings);
    td_array_free(&saves->outcomes);
    td_array_free(&saves->slots);
    td_array_free(&saves->answers.kept);
    free(saves);
}

td_Saves *td_saves_open(const td_SavesOptions *options) {
    if (!TDI_GIVEN(options) || !TDI_GIVEN(options->game))
        return NULL;
    if (!tdi_game_id_is_valid(options->game)) {
        td_error_set("%s: the game's id is '%s'; expected " TDI_GAME_ID_RULE, __func__, options->game);
        return NULL;
    }
    td_Saves *saves = calloc(1, sizeof *saves);
    if (!saves) {
        td_error_set("%s: out of memory", __func__);
        return NULL;
    }
    saves->options = *options;
    snprintf(saves->game, sizeof saves->game, "%s", options->game);
    saves->writer.shelf = &saves->shelf;
    saves->outcomes = td_array(td_system_allocator(), sizeof(td_SaveOutcome));
    saves->slots = td_array(td_system_allocator(), sizeof(td_SaveInfo));
    saves->answers.kept = td_array(td_system_allocator(), sizeof(tdi_Answer));
    if (open_shelf(saves, options) && tdi_settings_open(saves))
        return saves;
    tdi_saves_destroy(saves);
    return NULL;
}

bool td_saves_close(td_Saves *saves, td_World *world) {
    if (!saves)
        return true;
    bool ok = (!world || tdi_check_owner(world, __func__)) && tdi_saves_finish(saves, world);
    tdi_saves_destroy(saves);
    return ok;
}

bool td_saves_start(td_Saves *saves, td_World *world) {
    return TDI_GIVEN(saves) && tdi_check_owner(world, __func__) && tdi_progress_give(saves, world) &&
           tdi_saves_call_start(saves, world);
}

bool td_saves_quitting(const td_Saves *saves) {
    return TDI_GIVEN(saves) && saves->quitting;
}

td_SaveOutcomes td_saves_outcomes(const td_Saves *saves) {
    return TDI_GIVEN(saves) ? (td_SaveOutcomes){saves->outcomes.count, saves->outcomes.items}
                            : (td_SaveOutcomes){0};
}

static void write_claim(td_Saves *saves) {
    tdi_Chore chore = {TDI_CHORE_TEXT, TDI_CLAIM_FILE, .size = strlen(saves->claim)};
    chore.bytes = tdi_chore_copy(saves->claim, chore.size);
    if (chore.bytes)
        tdi_writer_submit(&saves->writer, &chore);
    saves->claim[0] = 0;
}

bool tdi_saves_submit(td_Saves *saves, tdi_Chore *chore) {
    chore->asked_at = tdi_saves_played(saves);
    if (chore->kind >= TDI_CHORE_DELETE)
        return tdi_writer_submit(&saves->writer, chore);
    if (saves->owes_notice)
        td_log(TD_LOG_INFO, "this run keeps saves, progress and settings only in memory, so that it can be "
                            "repeated; --data DIR keeps them in a folder");
    saves->owes_notice = false;
    if (saves->claim[0])
        write_claim(saves);
    return tdi_writer_submit(&saves->writer, chore);
}

void tdi_saves_warn(td_Saves *saves, const char *format, ...) {
    char line[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (strcmp(line, saves->last_logged) != 0)
        td_log(TD_LOG_WARNING, "%s", line);
    memcpy(saves->last_logged, line, strlen(line) + 1);
}

// A run that starts empty and can be repeated must not depend on the day either.
int64_t tdi_saves_date(td_Saves *saves) {
    struct timespec now = {0};
    if (!saves->options.repeatable || !saves->options.in_memory)
        timespec_get(&now, TIME_UTC);
    int64_t date_ns = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
    saves->last_date_ns = date_ns > saves->last_date_ns ? date_ns : saves->last_date_ns + 1;
    return saves->last_date_ns;
}

static bool blame_file(const td_Saves *saves, const char *name) {
    char path[TDI_MAX_PATH];
    return tdi_shelf_path(&saves->shelf, name, path) && td_error_set("%s %s", path, td_error());
}

bool tdi_saves_read_header(const td_Saves *saves, const char *name, tdi_SaveKind kind,
                           tdi_SaveHeader *header) {
    char start[TDI_SAVE_HEADER_SIZE] = {0};
    uint64_t size = 0;
    return tdi_shelf_peek(&saves->shelf, name, start, sizeof start, &size) &&
           (tdi_save_read_header(start, size, kind, saves->game, header) || blame_file(saves, name));
}

// The header comes first, so that a huge stranger is never read.
void *tdi_saves_read(const td_Saves *saves, const char *name, tdi_SaveKind kind, const td_World *world,
                     size_t *size) {
    size_t max_size = world->sim->options.max_memory, file_size = 0;
    tdi_SaveHeader header;
    if (!tdi_saves_read_header(saves, name, kind, &header))
        return NULL;
    if (header.packed_size > max_size) {
        td_error_set("is too large: the world's memory is limited to %zu bytes", max_size);
        blame_file(saves, name);
        return NULL;
    }
    char *file = tdi_shelf_read(&saves->shelf, name, &file_size);
    void *state = file ? tdi_save_unpack(file, file_size, kind, saves->game, max_size, size) : NULL;
    if (file && !state)
        blame_file(saves, name);
    free(file);
    return state;
}
