#include "host/loop/move.h"

#include <string.h>

static bool pass_threads(const td_Engine *engine, td_World *from, td_World *to) {
    bool ok = td_world_set_schedule(to, engine->jobs, engine->threading.schedule);
    if (ok)
        td_world_set_schedule(from, NULL, TD_SCHEDULE_SINGLE);
    return ok;
}

bool tdi_engine_move(td_Engine *engine, td_World *world, tdi_EngineMove *move) {
    td_Past *past = engine->past ? td_past_create(world) : NULL;
    if ((engine->past && !past) || !pass_threads(engine, engine->world, world)) {
        td_past_destroy(past);
        return false;
    }
    *move = (tdi_EngineMove){engine->world, engine->past, engine->controls};
    memcpy(move->action_names, engine->action_names, sizeof move->action_names);
    engine->world = world;
    engine->past = past;
    engine->controls.binding_count = 0;
    memset(engine->action_names, 0, sizeof engine->action_names);
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        memset(engine->controls.slots[player].actions, 0, sizeof engine->controls.slots[player].actions);
    return true;
}

// Binding a held key counted as a press. What no tick has seen yet is what the player did before the move.
static void restore_counts(td_Engine *engine, const tdi_EngineMove *move, int player) {
    td_PlayerInput *slot = &engine->controls.slots[player];
    tdi_slot_end_counts(slot);
    for (int action = 0; action < TD_MAX_ACTIONS; action++)
        for (int old = 0; engine->action_names[action] && old < TD_MAX_ACTIONS; old++)
            if (move->action_names[old] == engine->action_names[action]) {
                slot->actions[action].presses = move->controls.slots[player].actions[old].presses;
                slot->actions[action].releases = move->controls.slots[player].actions[old].releases;
            }
}

void tdi_engine_keep_move(td_Engine *engine, tdi_EngineMove *move) {
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        restore_counts(engine, move, player);
    td_past_destroy(move->past);
}

void tdi_engine_undo_move(td_Engine *engine, tdi_EngineMove *move) {
    // Without threads the old world gives the same results.
    if (!pass_threads(engine, engine->world, move->world))
        td_world_set_schedule(engine->world, NULL, TD_SCHEDULE_SINGLE);
    td_past_destroy(engine->past);
    engine->world = move->world;
    engine->past = move->past;
    engine->controls = move->controls;
    memcpy(engine->action_names, move->action_names, sizeof engine->action_names);
}
