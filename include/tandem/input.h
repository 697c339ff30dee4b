// What players do, as rules see it: named actions of player slots, one quantised record a tick.
#pragma once

#include "tandem/maths.h"
#include "tandem/string_id.h"
#include "tandem/types.h"

#define TD_MAX_PLAYERS 8
#define TD_MAX_ACTIONS 32
#define TD_AXIS_ONE 32767    ///< a fully pushed axis
#define TD_POINTER_UNIT 1024 ///< pointer steps a metre
#define TD_HEADING_UNIT 8192 ///< heading steps a radian

typedef struct td_ActionInput {
    int16_t x, y;     ///< -TD_AXIS_ONE to TD_AXIS_ONE; the action is down while either is not 0
    uint8_t presses;  ///< since the last tick
    uint8_t releases; ///< since the last tick
} td_ActionInput;

typedef struct td_PlayerInput {
    td_ActionInput actions[TD_MAX_ACTIONS]; ///< by the number that td_action() gave
    int32_t pointer_x, pointer_y;           ///< in world space
    int32_t heading;                        ///< of the player's camera
} td_PlayerInput;

/// Declares an action, outside a tick. Returns its number, the same for the same name, or -1.
TD_API int td_action(td_World *world, const char *name);

/// Sets a slot's record, outside a tick. Presses and releases reach the next tick only; the rest holds.
TD_API bool td_world_input(td_World *world, int player, const td_PlayerInput *input);

// Rules read input without declaring it, and name an action by TD_ID("fire"). An unknown action or slot
// fails the tick. In a sub-stepped system only the first sub-step sees presses and releases.

TD_API bool td_input_down(const td_World *world, int player, td_StringId action);
TD_API int td_input_presses(const td_World *world, int player, td_StringId action);
TD_API int td_input_releases(const td_World *world, int player, td_StringId action);
/// Each part is -1 to 1. A button or a single axis is in x.
TD_API td_Vec2 td_input_axis(const td_World *world, int player, td_StringId action);
/// Metres, in world space.
TD_API td_Vec2 td_input_pointer(const td_World *world, int player);
/// Radians.
TD_API float td_input_heading(const td_World *world, int player);

/// Whether the slot's last TD_PLAYER_JOINED or TD_PLAYER_LEFT command was a join.
TD_API bool td_player_present(const td_World *world, int player);
