// Tweens: fields that move to a value as the game clock runs. They are state, and need no declaration.
//
// A tween writes its field at the start of each tick, before any system. It ends early, and sends nothing,
// when its entity or component is gone. In a system that does not run alone, starting and cancelling are
// queued like td_add(), and the entity may be provisional.
#pragma once

#include "tandem/types.h"

/// "In" starts gently, "out" ends gently, and "in out" does both. Saves hold these numbers.
typedef enum td_Ease {
    TD_EASE_LINEAR,
    TD_EASE_IN_QUAD,
    TD_EASE_OUT_QUAD,
    TD_EASE_IN_OUT_QUAD,
    TD_EASE_IN_CUBIC,
    TD_EASE_OUT_CUBIC,
    TD_EASE_IN_OUT_CUBIC,
    TD_EASE_IN_QUART,
    TD_EASE_OUT_QUART,
    TD_EASE_IN_OUT_QUART,
    TD_EASE_IN_SINE,
    TD_EASE_OUT_SINE,
    TD_EASE_IN_OUT_SINE,
    TD_EASE_IN_EXPO,
    TD_EASE_OUT_EXPO,
    TD_EASE_IN_OUT_EXPO,
    TD_EASE_IN_CIRC,
    TD_EASE_OUT_CIRC,
    TD_EASE_IN_OUT_CIRC,
    TD_EASE_IN_BACK,
    TD_EASE_OUT_BACK,
    TD_EASE_IN_OUT_BACK,
    TD_EASE_IN_ELASTIC,
    TD_EASE_OUT_ELASTIC,
    TD_EASE_IN_OUT_ELASTIC,
    TD_EASE_IN_BOUNCE,
    TD_EASE_OUT_BOUNCE,
    TD_EASE_IN_OUT_BOUNCE,
} td_Ease;

/// How far a move has come at the time `t`: exactly 0 up to 0 and exactly 1 from 1 on. Back and elastic
/// overshoot in between. An unknown easing is linear.
TD_API double td_ease(td_Ease ease, double t);

/// Zero is the default of every member.
typedef struct td_TweenDef {
    td_Entity entity;  ///< 0 for a singleton
    td_Type type;      ///< a component or singleton
    const char *field; ///< a number, vector or colour, such as "position" or "position.x"
    double to[4];      ///< the parts of the value that it ends on
    double seconds;
    td_Ease ease;
    double delay;           ///< seconds before it sets out, from the value that the field has then
    td_Type done;           ///< a message for `entity`, sent in the tick in which it arrives
    const void *done_value; ///< of that message; null for its default
} td_TweenDef;

/// Starts a tween, and ends any other of the same numbers: one of "position.x" leaves the y of an earlier
/// "position" to go on. On the way, integers are rounded and the field's range is kept.
TD_API bool td_tween(td_World *world, const td_TweenDef *def);

/// Stops the tweens of a field where they are. A null `field` means all of `type`, and `type` 0 all of the
/// entity. A tween's message is dropped once none of its numbers is left.
TD_API bool td_tween_cancel(td_World *world, td_Entity entity, td_Type type, const char *field);

/// Whether td_tween_cancel() would find any, delayed ones included. Not on the past.
TD_API bool td_tweening(const td_World *world, td_Entity entity, td_Type type, const char *field);
