// The public side of the controls: feeding, binding and reading them.
#include "host/loop/engine.h"

#include "base/core/text.h"

#include <math.h>

static bool check_key(const char *call, td_Key key) {
    return td_key_name(key) || td_error_set("%s: the key is %d; expected a td_Key", call, (int)key);
}

static bool check_player(const char *call, int player) {
    return tdi_engine_check_range(call, "the player", player, 0, TD_MAX_PLAYERS - 1);
}

static bool check_finite(const char *call, const char *what, td_Vec2 value) {
    return (isfinite(value.x) && isfinite(value.y)) ||
           td_error_set("%s: %s holds %s; expected finite numbers", call, what,
                        TDI_F32_TEXT(isfinite(value.x) ? value.y : value.x));
}

bool td_engine_feed_key(td_Engine *engine, td_Key key, bool down) {
    if (!tdi_engine_check_idle(engine, __func__) || !check_key(__func__, key))
        return false;
    tdi_controls_key(&engine->controls, key, down);
    return true;
}

bool td_engine_feed_pointer(td_Engine *engine, td_Vec2 position) {
    if (!tdi_engine_check_idle(engine, __func__) || !check_finite(__func__, "the position", position))
        return false;
    engine->controls.pointer = position;
    return true;
}

bool td_engine_feed_wheel(td_Engine *engine, float notches) {
    if (!tdi_engine_check_idle(engine, __func__) || !check_finite(__func__, "notches", (td_Vec2){notches, 0}))
        return false;
    tdi_controls_wheel(&engine->controls, notches);
    return true;
}

bool td_engine_feed_focus_lost(td_Engine *engine) {
    if (!tdi_engine_check_idle(engine, __func__))
        return false;
    tdi_controls_release_all(&engine->controls);
    return true;
}

static const char *action_name_at(const void *user, int index) {
    const td_Engine *engine = user;
    return engine->action_names[index] ? td_id_text(engine->action_names[index]) : NULL;
}

// The action's number, or -1. The world cannot be asked in a frame, so the engine remembers its answers.
static int find_action(td_Engine *engine, const char *call, const char *name) {
    if (!name || !name[0]) {
        td_error_set("%s: the action has no name", call);
        return -1;
    }
    td_StringId id = td_id(name);
    if (!engine->in_frame) {
        int action = td_action(engine->world, name);
        if (action >= 0)
            engine->action_names[action] = id;
        return action;
    }
    for (int action = 0; action < TD_MAX_ACTIONS; action++)
        if (engine->action_names[action] == id)
            return action;
    td_error_set("%s: unknown action '%s'", call, name);
    tdi_error_add_choices_from(name, action_name_at, engine, TD_MAX_ACTIONS);
    return -1;
}

bool td_engine_bind(td_Engine *engine, int player, const char *action, td_Key key, td_Vec2 push) {
    if (!tdi_engine_check(engine, __func__) || !check_player(__func__, player) || !check_key(__func__, key))
        return false;
    if (!(fabsf(push.x) <= 1 && fabsf(push.y) <= 1))
        return td_error_set("td_engine_bind: the push is <%s, %s>; expected parts from -1 to 1",
                            TDI_F32_TEXT(push.x), TDI_F32_TEXT(push.y));
    if (engine->controls.binding_count == TD_MAX_BINDINGS)
        return td_error_set("td_engine_bind: too many keys are bound; the most is %d", TD_MAX_BINDINGS);
    int number = find_action(engine, __func__, action);
    if (number >= 0)
        tdi_controls_bind(&engine->controls, (tdi_Binding){player, number, key, push});
    return number >= 0;
}

bool td_engine_unbind(td_Engine *engine, int player, const char *action) {
    if (!tdi_engine_check(engine, __func__) || !check_player(__func__, player))
        return false;
    int number = find_action(engine, __func__, action);
    if (number >= 0)
        tdi_controls_unbind(&engine->controls, player, number);
    return number >= 0;
}

bool td_engine_set_camera(td_Engine *engine, td_Affine screen_to_world) {
    if (!tdi_engine_check(engine, __func__) || !check_finite(__func__, "the x axis", screen_to_world.x) ||
        !check_finite(__func__, "the y axis", screen_to_world.y) ||
        !check_finite(__func__, "the origin", screen_to_world.origin))
        return false;
    engine->controls.screen_to_world = screen_to_world;
    return true;
}

bool td_engine_set_heading(td_Engine *engine, int player, float heading) {
    if (!tdi_engine_check(engine, __func__) || !check_player(__func__, player) ||
        !check_finite(__func__, "the heading", (td_Vec2){heading, 0}))
        return false;
    tdi_slot_head(&engine->controls.slots[player], heading);
    engine->controls.is_local[player] = true;
    return true;
}

bool td_engine_key_down(const td_Engine *engine, td_Key key) {
    return tdi_engine_check(engine, __func__) && check_key(__func__, key) && engine->controls.down[key];
}

int td_engine_key_presses(const td_Engine *engine, td_Key key) {
    return tdi_engine_check(engine, __func__) && check_key(__func__, key) ? engine->controls.presses[key] : 0;
}

td_Vec2 td_engine_pointer(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? engine->controls.pointer : (td_Vec2){0, 0};
}

float td_engine_wheel(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? engine->controls.wheel : 0;
}
