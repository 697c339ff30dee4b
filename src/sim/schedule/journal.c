#include "base/profile/profile.h"
#include "sim/scene/hooks.h"
#include "sim/store/removals.h"
#include "sim/world/sim.h"

#include <stdio.h>

bool tdi_journal_init(Sim *sim) {
    Foundation *foundation = sim->world.foundation;
    Journal *journal = &sim->journal;
    td_Allocator *allocator = td_memory_allocator(foundation->memory, "undo");
    size_t size = (sim->options.undo_interval + 1) * sizeof(JournalEntry);
    journal->entries = allocator ? td_allocate(allocator, size, _Alignof(JournalEntry)) : NULL;
    journal->edited = true;
    return journal->entries &&
           tdi_store_init(&journal->checkpoint, &foundation->schema, allocator, allocator);
}

bool tdi_journal_add_command(Sim *sim, const TypeInfo *type, int player, const void *value) {
    td_Allocator *allocator = sim->journal.checkpoint.allocator;
    Journal *journal = &sim->journal;
    Command command = {type, {0}, player};
    if (!tdi_reserve(allocator, &journal->commands, &journal->command_capacity, journal->command_count,
                     journal->command_count + 1, sizeof command) ||
        !tdi_sequence_push(allocator, type, &command.value, value)) {
        tdi_sequence_free(type, &command.value);
        return false;
    }
    journal->commands[journal->command_count++] = command;
    return true;
}

static int commands_start(const Journal *journal, int entry) {
    return entry ? journal->entries[entry - 1].commands_end : 0;
}

static void drop_commands(Journal *journal, int first, int end) {
    if (first == end)
        return;
    for (int i = first; i < end; i++)
        tdi_sequence_free(journal->commands[i].type, &journal->commands[i].value);
    memmove(journal->commands + first, journal->commands + end,
            (journal->command_count - end) * sizeof(Command));
    journal->command_count -= end - first;
}

const Command *tdi_journal_waiting(const Sim *sim, int *count) {
    int first = commands_start(&sim->journal, sim->journal.entry_count);
    *count = sim->journal.command_count - first;
    return *count ? sim->journal.commands + first : NULL;
}

const Command *tdi_journal_latest(const Sim *sim, const td_PlayerInput **input, int *count) {
    const Journal *journal = &sim->journal;
    const JournalEntry *entry = &journal->entries[journal->entry_count - 1];
    int first = commands_start(journal, journal->entry_count - 1);
    *input = entry->input;
    *count = entry->commands_end - first;
    return *count ? journal->commands + first : NULL;
}

void tdi_journal_drop_waiting(Sim *sim) {
    Journal *journal = &sim->journal;
    drop_commands(journal, commands_start(journal, journal->entry_count), journal->command_count);
}

static bool keep_checkpoint_fresh(Sim *sim) {
    Journal *journal = &sim->journal;
    int interval = sim->options.undo_interval;
    if (journal->entry_count < interval && !journal->edited && journal->structure == sim->store.structure)
        return true;
    TDI_ZONE("undo copy");
    drop_commands(journal, 0, commands_start(journal, journal->entry_count));
    journal->entry_count = 0;
    journal->edited = interval && !tdi_store_capture(&journal->checkpoint, &sim->store);
    return !journal->edited ||
           td_error_set("td_world_step: no room for the copy that undoes a failed tick: %s", td_error());
}

static bool run_entry(Sim *sim, int entry, td_Schedule schedule) {
    const Journal *journal = &sim->journal;
    int first = commands_start(journal, entry), count = journal->entries[entry].commands_end - first;
    return tdi_tick_run(sim, schedule, journal->entries[entry].input,
                        count ? journal->commands + first : NULL, count);
}

// Brings back the state from before the failed tick.
static bool replay(Sim *sim) {
    bool whole = tdi_store_restore(&sim->store, &sim->journal.checkpoint);
    sim->remarks.muted = true;
    for (int entry = 0; whole && entry < sim->journal.entry_count; entry++)
        whole = run_entry(sim, entry, sim->options.schedule);
    sim->remarks.muted = false;
    return whole;
}

// Threads meet errors in any order, so the tick is run once more on one thread to find the first.
static bool undo(Sim *sim) {
    TDI_ZONE("undo failed tick");
    Journal *journal = &sim->journal;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", sim->tick.error);
    bool threaded = sim->tick.jobs, whole = sim->options.undo_interval && replay(sim);
    if (whole && threaded) {
        if (!run_entry(sim, journal->entry_count, TD_SCHEDULE_SINGLE))
            snprintf(error, sizeof error, "%s", sim->tick.error);
        whole = replay(sim);
    }
    tdi_journal_drop_waiting(sim);
    tdi_lines_release(sim);
    tdi_events_clear(&sim->events);
    sim->asks.of_tick.count = 0;
    tdi_removals_undo_step(&sim->store);
    sim->mail.tasks_stale = true;
    sim->broken = !whole;
    return td_error_set("%s%s", error,
                        whole || !sim->options.undo_interval ? "" : " (and the tick could not be undone)");
}

bool tdi_journal_check_runnable(Sim *sim, const char *function) {
    if (sim->options.schedule != TD_SCHEDULE_SINGLE && td_jobs_worker(sim->options.jobs) < 0)
        return td_error_set("%s: this thread is not in the world's pool; see td_jobs_adopt()", function);
    return tdi_plan_prepare(sim);
}

static td_Zone open_tick(const td_World *world) {
    td_Zone zone = tdi_zone_open(TDI_SPAN_TICK, TD_ID("tick"), "tick");
    if (zone)
        tdi_zone_set_count((uint32_t)tdi_clock(world)->tick + 1);
    return zone;
}

bool tdi_journal_rerun(Sim *sim, const td_PlayerInput *input, const Command *commands, int count) {
    TDI_ZONE_UNTIL_EXIT(0, TDI_PROFILING ? open_tick(&sim->world) : 0);
    tdi_FloatMode mode = tdi_float_mode_standard();
    sim->remarks.muted = true;
    bool ran = tdi_tick_run(sim, sim->options.schedule, input, commands, count);
    sim->remarks.muted = false;
    tdi_float_mode_restore(mode);
    tdi_removals_drop_pending(&sim->store);
    sim->asks.of_tick.count = 0;
    return ran || td_error_set("%s", sim->tick.error);
}

static bool check_steppable(Sim *sim) {
    if (sim->broken)
        return td_error_set(
            "td_world_step: the world's state was lost in a failure; restore or load it first");
    return tdi_journal_check_runnable(sim, "td_world_step");
}

static void forget_presses(Sim *sim) {
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        for (int i = 0; i < sim->action_count; i++)
            sim->input[player].actions[i].presses = sim->input[player].actions[i].releases = 0;
}

static bool step(td_World *world) {
    if (!tdi_check_owner(world, "td_world_step") || !check_steppable(world->sim) ||
        !keep_checkpoint_fresh(world->sim))
        return false;
    Sim *sim = world->sim;
    Journal *journal = &sim->journal;
    JournalEntry *entry = &journal->entries[journal->entry_count];
    memcpy(entry->input, sim->input, sizeof entry->input);
    entry->commands_end = journal->command_count;

    tdi_FloatMode mode = tdi_float_mode_standard();
    tdi_tasks_sync(sim);
    tdi_removals_begin_step(&sim->store);
    bool stepped = run_entry(sim, journal->entry_count, sim->options.schedule) || undo(sim);
    if (stepped) {
        tdi_tasks_sync(sim);
        tdi_scenes_sync(sim);
        tdi_debug_show(sim);
        tdi_lines_release(sim);
    }
    tdi_float_mode_restore(mode);

    journal->entry_count += stepped;
    journal->structure = sim->store.structure;
    sim->tick.posted_outside = 0;
    forget_presses(sim);
    return stepped;
}

// The time of a world that is not the profile's goes to whatever steps it.
bool td_world_step(td_World *world) {
    tdi_Track *track = tdi_this_track;
    if (TD_LIKELY(!track))
        return step(world);
    if (world == track->profile->world) {
        TDI_ZONE_UNTIL_EXIT(0, open_tick(world));
        return step(world);
    }
    tdi_this_track = NULL;
    bool stepped = step(world);
    tdi_this_track = track;
    return stepped;
}
