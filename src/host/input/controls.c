#include "host/input/controls.h"

#include "base/core/assert.h"

#include <math.h>
#include <string.h>

void tdi_action_push(td_ActionInput *action, td_Vec2 push) {
    if (td_vec2_length_squared(push) > 1)
        push = td_vec2_normalized(push);
    bool was_down = action->x || action->y;
    action->x = (int16_t)lroundf(push.x * TD_AXIS_ONE);
    action->y = (int16_t)lroundf(push.y * TD_AXIS_ONE);
    bool down = action->x || action->y;
    uint8_t *count = down ? &action->presses : &action->releases;
    if (down != was_down && *count < UINT8_MAX)
        ++*count;
}

// fminf() and fmaxf() also turn a NaN into a number.
static int32_t pointer_steps(float metres) {
    return (int32_t)lroundf(fmaxf(-TDI_POINTER_RANGE, fminf(metres, TDI_POINTER_RANGE)) * TD_POINTER_UNIT);
}

void tdi_slot_point(td_PlayerInput *slot, td_Vec2 world_point) {
    slot->pointer_x = pointer_steps(world_point.x);
    slot->pointer_y = pointer_steps(world_point.y);
}

void tdi_slot_head(td_PlayerInput *slot, float heading) {
    slot->heading = (int32_t)lroundf(td_wrap_angle(heading) * TD_HEADING_UNIT);
}

void tdi_slot_end_counts(td_PlayerInput *slot) {
    for (int i = 0; i < TD_MAX_ACTIONS; i++)
        slot->actions[i].presses = slot->actions[i].releases = 0;
}

bool tdi_slot_deliver(td_PlayerInput *slot, td_World *world, int player) {
    if (!td_world_input(world, player, slot))
        return false;
    tdi_slot_end_counts(slot);
    return true;
}

static void refresh_action(tdi_Controls *controls, int player, int action) {
    td_Vec2 sum = {0, 0};
    for (int i = 0; i < controls->binding_count; i++) {
        const tdi_Binding *binding = &controls->bindings[i];
        if (binding->player == player && binding->action == action && controls->down[binding->key])
            sum = td_vec2_add(sum, binding->push);
    }
    // Two keys for one direction must not outweigh one key for another.
    sum = td_vec2_max((td_Vec2){-1, -1}, td_vec2_min(sum, (td_Vec2){1, 1}));
    tdi_action_push(&controls->slots[player].actions[action], sum);
}

void tdi_controls_bind(tdi_Controls *controls, tdi_Binding binding) {
    TD_ASSERT(controls->binding_count < TD_MAX_BINDINGS);
    controls->bindings[controls->binding_count++] = binding;
    controls->is_local[binding.player] = true;
    refresh_action(controls, binding.player, binding.action);
}

void tdi_controls_unbind(tdi_Controls *controls, int player, int action) {
    int kept = 0;
    for (int i = 0; i < controls->binding_count; i++)
        if (controls->bindings[i].player != player || controls->bindings[i].action != action)
            controls->bindings[kept++] = controls->bindings[i];
    controls->binding_count = kept;
    refresh_action(controls, player, action);
}

void tdi_controls_key(tdi_Controls *controls, td_Key key, bool down) {
    if (controls->down[key] == down)
        return;
    controls->down[key] = down;
    controls->presses[key] += down;
    for (int i = 0; i < controls->binding_count; i++)
        if (controls->bindings[i].key == key)
            refresh_action(controls, controls->bindings[i].player, controls->bindings[i].action);
}

// All at once, or letting go of one of two opposed keys would count as a press of the other.
void tdi_controls_release_all(tdi_Controls *controls) {
    memset(controls->down, 0, sizeof controls->down);
    for (int i = 0; i < controls->binding_count; i++)
        refresh_action(controls, controls->bindings[i].player, controls->bindings[i].action);
}

void tdi_controls_wheel(tdi_Controls *controls, float notches) {
    controls->wheel += notches;
    controls->wheel_carry += notches;
    float whole = truncf(controls->wheel_carry);
    controls->wheel_carry -= whole;
    td_Key key = whole > 0 ? TD_KEY_WHEEL_UP : TD_KEY_WHEEL_DOWN;
    for (int left = (int)fminf(fabsf(whole), UINT8_MAX); left > 0; left--) {
        tdi_controls_key(controls, key, true);
        tdi_controls_key(controls, key, false);
    }
}

bool tdi_controls_deliver(tdi_Controls *controls, td_World *world) {
    td_Vec2 pointer = td_affine_point(controls->screen_to_world, controls->pointer);
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        if (!controls->is_local[player])
            continue;
        tdi_slot_point(&controls->slots[player], pointer);
        if (!tdi_slot_deliver(&controls->slots[player], world, player))
            return false;
    }
    return true;
}

void tdi_controls_end_frame(tdi_Controls *controls) {
    memset(controls->presses, 0, sizeof controls->presses);
    controls->wheel = 0;
}
