// Actions, and the players' records as rules read them.
#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/world/sim.h"

#include <stdio.h>

int td_action(td_World *world, const char *name) {
    if (!tdi_check_owner(world, __func__) || !tdi_check_name("an action", name))
        return -1;
    Sim *sim = world->sim;
    td_StringId id = td_id(name);
    for (int i = 0; i < sim->action_count; i++)
        if (sim->actions[i].id == id)
            return i;
    if (sim->action_count == TD_MAX_ACTIONS) {
        td_error_set("%s: '%s' would pass the limit of %d actions", __func__, name, TD_MAX_ACTIONS);
        return -1;
    }
    sim->actions[sim->action_count] = (Action){id, tdi_schema_keep_text(&world->foundation->schema, name)};
    return sim->actions[sim->action_count].name ? sim->action_count++ : -1;
}

static bool check_player(const td_World *world, const char *function, int player) {
    return (player >= 0 && player < TD_MAX_PLAYERS) ||
           tdi_refuse(world, "%s: the player is %d; expected 0 to %d", function, player, TD_MAX_PLAYERS - 1);
}

bool td_world_input(td_World *world, int player, const td_PlayerInput *input) {
    if (!tdi_check_owner(world, __func__) || !check_player(world, __func__, player) || !TDI_GIVEN(input))
        return false;
    world->sim->input[player] = *input;
    return true;
}

// An idle record where the call is refused.
static const td_PlayerInput *record_of(const td_World *world, const char *function, int player) {
    static const td_PlayerInput idle;
    if (!tdi_check_readable(world, function) || !check_player(world, function, player))
        return &idle;
    if (!world->sim) {
        td_error_set("%s: the past holds no input", function);
        return &idle;
    }
    return world->call ? &world->sim->tick.input[player] : &world->sim->input[player];
}

static const char *action_name_at(const void *sim, int index) {
    return ((const Sim *)sim)->actions[index].name;
}

static td_ActionInput action_of(const td_World *world, const char *function, int player, td_StringId action) {
    const td_PlayerInput *record = record_of(world, function, player);
    const Sim *sim = world ? world->sim : NULL;
    if (!sim)
        return (td_ActionInput){0};
    for (int i = 0; i < sim->action_count; i++) {
        if (sim->actions[i].id != action)
            continue;
        td_ActionInput input = record->actions[i];
        if (world->call && sim->tick.substep)
            input.presses = input.releases = 0;
        return input;
    }
    char unknown[24];
    snprintf(unknown, sizeof unknown, "$%llx", (unsigned long long)action);
    const char *name = td_id_text(action) ? td_id_text(action) : unknown;
    td_error_set("%s: unknown action '%s'", function, name);
    tdi_error_add_choices_from(name, action_name_at, sim, sim->action_count);
    tdi_escalate(world);
    return (td_ActionInput){0};
}

bool td_input_down(const td_World *world, int player, td_StringId action) {
    td_ActionInput input = action_of(world, __func__, player, action);
    return input.x || input.y;
}

int td_input_presses(const td_World *world, int player, td_StringId action) {
    return action_of(world, __func__, player, action).presses;
}

int td_input_releases(const td_World *world, int player, td_StringId action) {
    return action_of(world, __func__, player, action).releases;
}

td_Vec2 td_input_axis(const td_World *world, int player, td_StringId action) {
    td_ActionInput input = action_of(world, __func__, player, action);
    return td_vec2(td_maxf((float)input.x / TD_AXIS_ONE, -1), td_maxf((float)input.y / TD_AXIS_ONE, -1));
}

td_Vec2 td_input_pointer(const td_World *world, int player) {
    const td_PlayerInput *record = record_of(world, __func__, player);
    return td_vec2((float)record->pointer_x / TD_POINTER_UNIT, (float)record->pointer_y / TD_POINTER_UNIT);
}

float td_input_heading(const td_World *world, int player) {
    return (float)record_of(world, __func__, player)->heading / TD_HEADING_UNIT;
}

bool td_player_present(const td_World *world, int player) {
    return tdi_check_readable(world, __func__) && check_player(world, __func__, player) &&
           (tdi_clock(world)->players >> player & 1);
}
