// Keyboard and mouse as they are now, and the records of actions that they add up to.
#pragma once

#include "host/input/keys.h"
#include "tandem/engine.h"
#include "tandem/input.h"

// The furthest that a pointer can be from the origin, in metres.
#define TDI_POINTER_RANGE 2000000

typedef struct tdi_Binding {
    int player, action;
    td_Key key;
    td_Vec2 push;
} tdi_Binding;

// Start it zeroed.
typedef struct tdi_Controls {
    bool down[TDI_KEY_LIMIT];
    int presses[TDI_KEY_LIMIT]; // in this frame
    float wheel;                // in this frame
    float wheel_carry;          // what has not yet made a whole notch
    td_Vec2 pointer;
    td_Affine screen_to_world;
    int binding_count;
    tdi_Binding bindings[TD_MAX_BINDINGS];
    bool is_local[TD_MAX_PLAYERS];
    td_PlayerInput slots[TD_MAX_PLAYERS];
} tdi_Controls;

void tdi_controls_bind(tdi_Controls *controls, tdi_Binding binding);
void tdi_controls_unbind(tdi_Controls *controls, int player, int action);

void tdi_controls_key(tdi_Controls *controls, td_Key key, bool down);
void tdi_controls_release_all(tdi_Controls *controls);
void tdi_controls_wheel(tdi_Controls *controls, float notches);

// Gives the local slots' records to the world. Call it only when a tick follows, since it ends the counts.
bool tdi_controls_deliver(tdi_Controls *controls, td_World *world);

void tdi_controls_end_frame(tdi_Controls *controls);

// The same quantisation for every source of input.

// Limits `push` to a length of 1, and counts the press or release that it makes.
void tdi_action_push(td_ActionInput *action, td_Vec2 push);
void tdi_slot_point(td_PlayerInput *slot, td_Vec2 world_point);
void tdi_slot_head(td_PlayerInput *slot, float heading);

void tdi_slot_end_counts(td_PlayerInput *slot);

// Gives a slot's record to the world, and ends its counts.
bool tdi_slot_deliver(td_PlayerInput *slot, td_World *world, int player);
