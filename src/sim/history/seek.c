// Taking a world to another position of its history.
#include "base/core/check.h"
#include "sim/history/ring.h"
#include "sim/world/restore.h"

#define PREPARED_INTERVALS 3

static bool can_run_on(const td_History *history, const Entry *entry, uint64_t target) {
    return entry->position <= history->position && history->position <= target;
}

tdi_HistoryRoute tdi_history_route(const td_History *history, uint64_t position) {
    const Entry *entry = &history->entries[tdi_ring_floor(history, position)];
    uint64_t target = position < entry->end ? position : entry->end;
    return (tdi_HistoryRoute){can_run_on(history, entry, target) ? history->position : entry->position,
                              target};
}

// The old state is put together only for as long as this takes, in no world's memory.
static bool migrate(td_World *world, const Entry *entry) {
    Store old;
    td_Allocator *allocator = td_system_allocator();
    world->sim->remarks.muted = entry->era->has_warned;
    bool ok = tdi_store_init(&old, &entry->era->foundation->schema, allocator, allocator) &&
              tdi_image_restore(&old, entry->image) && tdi_world_migrate(world, &old);
    world->sim->remarks.muted = false;
    entry->era->has_warned |= ok;
    tdi_store_free(&old);
    return ok;
}

static bool restore(td_History *history, Sim *sim, const Entry *entry) {
    if (entry->era == history->eras) {
        bool whole = tdi_image_restore(&sim->store, entry->image);
        tdi_world_note_restore(sim, whole);
        if (!whole)
            return false;
        tdi_ring_set_model(history, entry->image);
        PieceReader reader = tdi_piece_reader(entry->inputs);
        tdi_source_take(&reader.source, &history->inputs, sizeof history->inputs);
    } else {
        if (!migrate(&sim->world, entry))
            return false;
        history->inputs = (Inputs){0}; // other code may number its actions differently
    }
    history->position = entry->position;
    history->place = entry->place;
    return true;
}

// Adds an entry that only saves time, if nothing that cannot be made again need go for it.
static bool add_shortcut(td_History *history, Sim *sim) {
    history->sacrifice = SACRIFICE_SPEED;
    bool added = tdi_ring_add(history, sim, false);
    history->sacrifice = SACRIFICE_ANYTHING;
    if (!added)
        td_error_clear();
    return added;
}

// Snapshots are left at half of the way, three quarters and so on. Going back tick by tick over a gap of n
// then runs about n log n ticks in all, instead of n squared.
static bool run_on(td_History *history, Sim *sim, uint64_t target) {
    uint64_t halfway = history->position + (target - history->position) / 2;
    bool has_room = halfway > history->position && target - history->position > 2;
    while (history->position < target) {
        if (!tdi_tape_play(&history->place, &history->inputs, sim))
            return false;
        if (++history->position != halfway || !has_room)
            continue;
        has_room = add_shortcut(history, sim);
        halfway += (target - halfway) / 2;
    }
    return true;
}

static void hold_input(Sim *sim, const Inputs *inputs) {
    memcpy(sim->input, inputs, sizeof sim->input);
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        for (int i = 0; i < TD_MAX_ACTIONS; i++)
            sim->input[player].actions[i].presses = sim->input[player].actions[i].releases = 0;
}

static bool check_position(const td_History *history, uint64_t position) {
    td_HistorySpan span = td_history_span(history);
    if (!span.snapshots)
        return td_error_set("the history is empty");
    return (position >= span.oldest && position <= span.newest) ||
           td_error_set("the position is %llu; expected %llu to %llu", (unsigned long long)position,
                        (unsigned long long)span.oldest, (unsigned long long)span.newest);
}

static bool go(td_History *history, Sim *sim, const Entry *entry, uint64_t target) {
    if ((sim->broken || !can_run_on(history, entry, target)) && !restore(history, sim, entry))
        return false;
    if (history->position < target) {
        bool whole = run_on(history, sim, target);
        tdi_world_note_restore(sim, whole);
        if (!whole)
            return td_error_set("a tick failed when it was run again: %s", td_error());
    }
    hold_input(sim, &history->inputs);
    tdi_history_mark(history, sim);
    return true;
}

static bool seek(td_History *history, Sim *sim, uint64_t position) {
    return tdi_history_notice(history, &sim->world) && check_position(history, position) &&
           go(history, sim, &history->entries[tdi_ring_floor(history, position)],
              tdi_history_route(history, position).to);
}

// The nearest entry that has ticks without snapshots after it, not far behind the position; or null.
static const Entry *find_gap_behind(const td_History *history, uint64_t least_gap) {
    for (int i = tdi_ring_floor(history, history->position) - 1; i >= 0; i--) {
        const Entry *entry = &history->entries[i];
        uint64_t gap = entry->end - entry->position, reach = PREPARED_INTERVALS * (uint64_t)history->interval;
        if (history->position - entry->position > reach)
            break;
        if (gap >= least_gap)
            return entry;
    }
    return NULL;
}

bool tdi_history_prepare(td_History *history, td_World *world, int ticks) {
    Sim *sim = world->sim;
    uint64_t home = history->position;
    if (!history->place.reel || !find_gap_behind(history, (uint64_t)ticks) ||
        (history->entries[tdi_ring_floor(history, home)].position < home && !add_shortcut(history, sim)))
        return true;
    const Entry *entry = find_gap_behind(history, (uint64_t)ticks);
    if (!entry)
        return true;
    uint64_t stop = entry->position + ticks;
    if (!go(history, sim, entry, stop))
        return false;
    add_shortcut(history, sim);
    return seek(history, sim, home);
}

bool td_history_seek(td_History *history, td_World *world, uint64_t position) {
    return TDI_GIVEN(history) && tdi_check_owner(world, __func__) &&
           tdi_journal_check_runnable(world->sim, __func__) &&
           (seek(history, world->sim, position) || td_error_set("%s: %s", __func__, td_error()));
}
