// Loading and restarting. Both keep what belongs to those who play: their places, and their progress.
#include "host/saves/state.h"

#include "base/core/bits.h"
#include "sim/world/sim.h"
#include "tandem/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

// What must outlast a jump, or undo it.
typedef struct Before {
    td_Snapshot *snapshot; // null where the state was lost already
    uint32_t players;
} Before;

static bool remember(td_Saves *saves, td_World *world, Before *before) {
    *before = (Before){.players = tdi_clock(world)->players};
    if (world->sim->broken)
        return true;
    before->snapshot = tdi_progress_note(saves, world) ? td_snapshot_create(world) : NULL;
    return before->snapshot;
}

static void go_back(td_World *world, const Before *before) {
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    if (before->snapshot)
        td_world_restore(world, before->snapshot);
    td_error_set("%s", error);
}

static bool is_coming_or_going(const td_World *world, int player) {
    int count;
    const Command *waiting = tdi_journal_waiting(world->sim, &count);
    for (int i = 0; i < count; i++)
        if (waiting[i].player == player &&
            (waiting[i].type->id == TD_PLAYER_JOINED || waiting[i].type->id == TD_PLAYER_LEFT))
            return true;
    return false;
}

// By commands, so that rules can give a newcomer a body, and remove that of one who is not here.
static bool seat_players(td_World *world, uint32_t players) {
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        bool is_here = players >> player & 1;
        if (is_here != td_player_present(world, player) && !is_coming_or_going(world, player) &&
            !td_world_command(world, player, is_here ? TD_PLAYER_JOINED : TD_PLAYER_LEFT, NULL))
            return false;
    }
    return true;
}

static bool give_progress_back(const td_Saves *saves, td_World *world) {
    const tdi_Progress *progress = &saves->progress;
    return !progress->bytes || !tdi_persistent_any(world) ||
           tdi_persistent_load(world, progress->bytes, progress->size, NULL);
}

static bool load_state(td_Saves *saves, td_World *world, const char *name, const void *state, size_t size) {
    Before before;
    if (!remember(saves, world, &before))
        return false;
    char path[TDI_MAX_PATH];
    // Until there is any progress, what must stay is the defaults.
    size_t defaults_size = 0;
    void *defaults = !saves->progress.bytes && before.snapshot && tdi_persistent_any(world)
                         ? tdi_persistent_save(world, NULL, 0, td_system_allocator(), &defaults_size)
                         : NULL;
    bool loaded = td_world_load(world, state, size) ||
                  (tdi_shelf_path(&saves->shelf, name, path) && td_error_set("%s: %s", path, td_error()));
    bool ok = loaded &&
              (defaults ? tdi_persistent_load(world, defaults, defaults_size, NULL)
                        : give_progress_back(saves, world)) &&
              seat_players(world, before.players);
    if (loaded && !ok)
        go_back(world, &before);
    td_release(td_system_allocator(), defaults, defaults_size, 1);
    td_snapshot_destroy(before.snapshot);
    return ok;
}

bool tdi_saves_load_slot(td_Saves *saves, td_World *world, const char *slot) {
    char name[256];
    tdi_slot_file_name(slot, name);
    size_t size = 0;
    void *state = tdi_saves_read(saves, name, TDI_SAVE_SLOT, world, &size);
    bool ok = state && load_state(saves, world, name, state, size);
    free(state);
    return ok;
}

bool tdi_saves_call_start(const td_Saves *saves, td_World *world) {
    td_error_clear();
    return !saves->options.start || saves->options.start(world, saves->options.user) ||
           (!td_error()[0] && td_error_set("the game's start failed and left no message"));
}

bool tdi_saves_start_again(td_Saves *saves, td_World *world) {
    Before before;
    if (!remember(saves, world, &before))
        return false;
    const Clock *clock = tdi_clock(world);
    bool blanked = tdi_world_blank(world, tdi_mix64(tdi_mix64(clock->seed + 1) + clock->tick + 1));
    bool ok = blanked && give_progress_back(saves, world) && tdi_saves_call_start(saves, world) &&
              seat_players(world, before.players);
    if (blanked && !ok)
        go_back(world, &before);
    td_snapshot_destroy(before.snapshot);
    return ok;
}
