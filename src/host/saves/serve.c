// Carries out what rules and views have asked for, and answers them.
#include "host/saves/state.h"

#include "base/core/check.h"
#include "base/profile/zone.h"
#include "host/loop/engine.h"
#include "sim/world/sim.h"
#include "tandem/clock.h"
#include "tandem/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

static td_Text borrow(const char *text) {
    return (td_Text){text, (int32_t)strlen(text)};
}

// The rewind itself repeats the answer to a load that worked, as a part of that jump.
static bool answer(td_Saves *saves, td_World *world, td_Type what, const char *slot, const char *failure,
                   uint64_t asked_at) {
    td_SaveOutcome outcome = {what};
    snprintf(outcome.slot, sizeof outcome.slot, "%s", slot);
    snprintf(outcome.failure, sizeof outcome.failure, "%s", failure);
    return td_array_push(&saves->outcomes, &outcome) && tdi_answer_send(world, &outcome) &&
           ((what == TD_LOADED && !failure[0]) || tdi_answers_keep(saves, &outcome, asked_at));
}

static bool log_and_answer(td_Saves *saves, td_World *world, td_Type what, const char *slot,
                           const char *failure, uint64_t asked_at) {
    const char *verb = what == TD_SAVED ? "save" : what == TD_LOADED ? "load" : "delete";
    if (failure[0] && !saves->is_quiet)
        tdi_saves_warn(saves, "cannot %s '%s': %s", verb, slot, failure);
    return answer(saves, world, what, slot, failure, asked_at);
}

static bool answer_failure(td_Saves *saves, td_World *world, td_Type what, const char *slot) {
    char failure[TD_SAVE_FAILURE_SIZE];
    tdi_keep_failure(failure);
    return log_and_answer(saves, world, what, slot, failure, tdi_saves_played(saves));
}

// Rules are not told dates, which would make runs differ that are otherwise alike.
static bool answer_list(td_Saves *saves, td_World *world) {
    saves->slots_expire_ns = 0;
    td_SaveList list = td_saves_list(saves);
    td_SaveSlot *slots = calloc((size_t)list.count + 1, sizeof *slots);
    if (!slots)
        return td_error_set("out of memory for a list of %d saves", list.count);
    int count = 0;
    for (int i = 0; i < list.count; i++) {
        const td_SaveInfo *info = &list.slots[i];
        if (!info->failure[0])
            slots[count++] = (td_SaveSlot){borrow(info->slot), borrow(info->note), info->time};
    }
    bool ok = td_world_command(world, -1, TD_SAVES_LISTED, &(td_SavesListed){{slots, count}});
    free(slots);
    return ok;
}

static bool conclude(td_Saves *saves, td_World *world, const tdi_Chore *chore) {
    if (chore->kind == TDI_CHORE_LIST)
        return answer_list(saves, world) &&
               tdi_answers_keep(saves, &(td_SaveOutcome){TD_SAVES_LISTED}, chore->asked_at);
    if (chore->kind == TDI_CHORE_SAVE || chore->kind == TDI_CHORE_DELETE) {
        saves->slots_expire_ns = 0;
        return log_and_answer(saves, world, chore->kind == TDI_CHORE_SAVE ? TD_SAVED : TD_SAVE_DELETED,
                              chore->slot, chore->failure, chore->asked_at);
    }
    tdi_progress_mention_other(saves, chore);
    if (chore->failure[0] && chore->kind != TDI_CHORE_TEXT) {
        tdi_saves_warn(saves, "%s; it will be tried again", chore->failure);
        *(chore->kind == TDI_CHORE_PROGRESS ? &saves->progress.is_unwritten : &saves->settings.is_unwritten) =
            true;
    }
    return true;
}

static bool collect(td_Saves *saves, td_World *world, bool waits) {
    if (waits)
        tdi_writer_wait(&saves->writer);
    bool ok = true;
    for (tdi_Chore *chore; ok && (chore = tdi_writer_take(&saves->writer)); free(chore))
        for (int i = 0; ok && i < chore->count; i++)
            ok = conclude(saves, world, chore);
    return ok;
}

static bool save(td_Saves *saves, td_World *world, const Ask *ask) {
    tdi_Chore chore = {TDI_CHORE_SAVE, .header = tdi_save_header(TDI_SAVE_SLOT, saves->game)};
    tdi_slot_file_name(ask->slot, chore.name);
    memcpy(chore.slot, ask->slot, sizeof chore.slot);
    memcpy(chore.header.note, ask->note, sizeof chore.header.note);
    chore.header.date_ns = tdi_saves_date(saves);
    chore.header.tick = td_tick(world);
    chore.header.time = td_clock_time(world);
    chore.bytes = td_world_save(world, td_system_allocator(), &chore.size);
    return (chore.bytes && tdi_saves_submit(saves, &chore)) ||
           answer_failure(saves, world, TD_SAVED, ask->slot);
}

static bool delete_slot(td_Saves *saves, td_World *world, const char *slot) {
    tdi_Chore chore = {TDI_CHORE_DELETE};
    tdi_slot_file_name(slot, chore.name);
    snprintf(chore.slot, sizeof chore.slot, "%s", slot);
    return tdi_saves_submit(saves, &chore) || answer_failure(saves, world, TD_SAVE_DELETED, slot);
}

static bool announce_jump(td_Saves *saves, const td_World *world, tdi_Jump jump) {
    saves->last_jump = jump.kind;
    saves->restores = world->sim->restores;
    return !saves->engine || tdi_engine_jumped(saves->engine, jump);
}

static bool load(td_Saves *saves, td_World *world, const char *slot) {
    char name[256];
    tdi_slot_file_name(slot, name);
    if (!collect(saves, world, true))
        return false;
    // A game may well try a slot to see whether there is anything, so this is not logged.
    if (!tdi_shelf_has(&saves->shelf, name))
        return answer(saves, world, TD_LOADED, slot, "nothing is saved in this slot",
                      tdi_saves_played(saves));
    if (!tdi_saves_load_slot(saves, world, slot))
        return answer_failure(saves, world, TD_LOADED, slot);
    return announce_jump(saves, world, (tdi_Jump){TDI_JUMP_LOAD, slot}) &&
           answer(saves, world, TD_LOADED, slot, "", tdi_saves_played(saves));
}

static bool carry_out(td_Saves *saves, td_World *world, const Ask *ask) {
    switch (ask->kind) {
    case ASK_SAVE:
        return save(saves, world, ask);
    case ASK_LOAD:
        return load(saves, world, ask->slot);
    case ASK_DELETE:
        return delete_slot(saves, world, ask->slot);
    case ASK_LIST:
        return tdi_saves_submit(saves, &(tdi_Chore){TDI_CHORE_LIST});
    case ASK_RESTART:
        return (tdi_saves_start_again(saves, world) || td_error_set("the restart failed: %s", td_error())) &&
               announce_jump(saves, world, (tdi_Jump){TDI_JUMP_RESTART});
    default:
        saves->quitting = true;
        return !saves->engine || td_engine_quit(saves->engine);
    }
}

// One that fails does not keep a later save from being made. The first message stays.
static bool carry_out_all(td_Saves *saves, td_World *world, AskList *asks, char error[TD_MAX_ERROR]) {
    for (int i = 0; i < asks->count; i++) {
        // Answering at once also has a listing show no more than came before it.
        bool ok = carry_out(saves, world, &asks->items[i]) &&
                  (!saves->options.repeatable || collect(saves, world, true));
        if (!ok && !error[0])
            snprintf(error, TD_MAX_ERROR, "%s", td_error());
    }
    asks->count = 0;
    return !error[0];
}

bool tdi_saves_take_asks(td_Saves *saves, td_World *world) {
    AskList *asks = &world->sim->asks.of_tick;
    saves->of_rules.count = saves->is_deaf ? 0 : asks->count;
    memcpy(saves->of_rules.items, asks->items, (size_t)saves->of_rules.count * sizeof(Ask));
    asks->count = 0;
    return saves->of_rules.count > 0;
}

bool tdi_saves_carry_out(td_Saves *saves, td_World *world) {
    TDI_ZONE("saves");
    char error[TD_MAX_ERROR];
    error[0] = 0;
    td_array_resize(&saves->outcomes, 0);
    if (saves->answers.owes_list && tdi_ask_append(&saves->of_rules, &(Ask){ASK_LIST}))
        saves->answers.owes_list = false;
    bool ok = carry_out_all(saves, world, &saves->of_rules, error);
    if (!carry_out_all(saves, world, &saves->of_view, error) || !ok)
        return td_error_set("%s", error);
    if (!tdi_progress_write(saves, world, false) || !tdi_settings_write(saves, false))
        tdi_saves_warn(saves, "%s", td_error());
    return collect(saves, world, false);
}

bool td_saves_serve(td_Saves *saves, td_World *world) {
    if (!TDI_GIVEN(saves) || !tdi_check_owner(world, __func__))
        return false;
    if (saves->engine)
        return td_error_set("%s: an engine serves these saves already", __func__);
    tdi_saves_take_asks(saves, world);
    return tdi_saves_carry_out(saves, world);
}

// Progress and settings that failed are written once more, so only the last attempt at those counts.
static bool collect_last(td_Saves *saves, bool is_final) {
    tdi_writer_wait(&saves->writer);
    bool ok = true;
    for (tdi_Chore *chore; (chore = tdi_writer_take(&saves->writer)); free(chore)) {
        tdi_progress_mention_other(saves, chore);
        if (!chore->failure[0] || chore->kind == TDI_CHORE_TEXT)
            continue;
        saves->progress.is_unwritten |= !is_final && chore->kind == TDI_CHORE_PROGRESS;
        saves->settings.is_unwritten |= !is_final && chore->kind == TDI_CHORE_SETTINGS;
        if (is_final || chore->slot[0])
            ok = td_error_set("%s", chore->failure);
    }
    return ok;
}

bool tdi_saves_finish(td_Saves *saves, td_World *world) {
    char error[TD_MAX_ERROR] = "";
    if (!collect_last(saves, false))
        snprintf(error, sizeof error, "%s", td_error());
    bool ok = tdi_settings_write(saves, true);
    ok &= tdi_progress_write(saves, world, true);
    ok &= collect_last(saves, true);
    return error[0] ? td_error_set("%s", error) : ok;
}

// Where a script plays, nothing from the view reaches the world, and an answer would.
static bool ask_from_view(td_Saves *saves, const char *call, AskKind kind, const char *slot,
                          const char *note) {
    Ask ask;
    if (!saves)
        return td_error_set("%s: saves is null", call);
    bool is_ignored = saves->is_deaf || (saves->engine && saves->engine->is_scripted);
    return (tdi_ask_make(&ask, kind, slot, note) && (is_ignored || tdi_ask_append(&saves->of_view, &ask))) ||
           td_error_set("%s: %s", call, td_error());
}

bool td_saves_save(td_Saves *saves, const char *slot, const char *note) {
    return ask_from_view(saves, __func__, ASK_SAVE, slot, note);
}

bool td_saves_load(td_Saves *saves, const char *slot) {
    return ask_from_view(saves, __func__, ASK_LOAD, slot, NULL);
}

bool td_saves_delete(td_Saves *saves, const char *slot) {
    return ask_from_view(saves, __func__, ASK_DELETE, slot, NULL);
}

bool td_saves_restart(td_Saves *saves) {
    return ask_from_view(saves, __func__, ASK_RESTART, NULL, NULL);
}

static bool do_now(td_Saves *saves, td_World *world, AskKind kind, const char *slot, const char *note) {
    Ask ask;
    if (saves->is_deaf)
        return td_error_set("a replay cannot save, load or restart");
    if (!tdi_ask_make(&ask, kind, slot, note) || !collect(saves, world, true))
        return false;
    int earlier = saves->outcomes.count;
    saves->is_quiet = true;
    bool ok = carry_out(saves, world, &ask) && collect(saves, world, true);
    saves->is_quiet = false;
    if (!ok || saves->outcomes.count == earlier)
        return ok;
    const td_SaveOutcome *outcome = (const td_SaveOutcome *)saves->outcomes.items + earlier;
    return !outcome->failure[0] || td_error_set("%s", outcome->failure);
}

bool tdi_saves_save_now(td_Saves *saves, td_World *world, const char *slot, const char *note) {
    return do_now(saves, world, ASK_SAVE, slot, note);
}

bool tdi_saves_load_now(td_Saves *saves, td_World *world, const char *slot) {
    return do_now(saves, world, ASK_LOAD, slot, NULL);
}

bool tdi_saves_delete_now(td_Saves *saves, td_World *world, const char *slot) {
    return do_now(saves, world, ASK_DELETE, slot, NULL);
}

bool tdi_saves_restart_now(td_Saves *saves, td_World *world) {
    return do_now(saves, world, ASK_RESTART, NULL, NULL);
}

const char *tdi_saves_reset_reason(const td_Saves *saves, uint64_t restores) {
    if (!saves || !restores || saves->restores != restores)
        return NULL;
    return saves->last_jump == TDI_JUMP_LOAD ? "load" : "restart";
}
