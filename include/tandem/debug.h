// Seeing what rules do: printed lines and debug shapes. Neither is state, and neither needs a declaration.
// Both work in any system and in a `when` condition, and come out in the order of a serial run.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

// What one tick keeps, of lines and of debug shapes each. The rest is left out, and the tick goes on.
#define TD_MAX_DEBUG_ITEMS (1 << 18)
#define TD_MAX_DEBUG_BYTES (1 << 24)

/// Prints a line, formatted as by printf, and adds the newline. A tick's lines come out when it has ended;
/// those of a tick that fails, up to the failure. Outside a tick and on the past it prints at once.
TD_API bool td_print(const td_World *world, const char *format, ...) TD_PRINTF(2);

/// Receives what one td_print() gave, with a terminator but no newline, and the tick that it belongs to.
/// Calls never overlap. It must not use the world.
typedef void td_OutputSink(const char *line, size_t length, uint64_t tick, void *user);

/// Sends the world's lines to `sink`, or with null to standard output, which is the default and is flushed
/// after each tick that printed. Outside a tick.
TD_API bool td_world_set_output(td_World *world, td_OutputSink *sink, void *user);

/// Prints each message, event and command that passes the filter, in its text form. The filter's terms are
/// names, in which `*` is any text; `all`, `messages`, `events` or `commands`; any of those after `-`, to
/// leave it out; and entities, to keep only what is sent to them. Null or "" ends the log. Outside a tick,
/// once the types are declared.
TD_API bool td_world_log_bus(td_World *world, const char *filter);

// Outlines in world space, which the view shows until the next tick has ended. A size below 0 or a number
// that is not finite is refused.

/// A line between two points.
TD_API bool td_debug_line(const td_World *world, td_Vec2 from, td_Vec2 to, td_Colour colour);
/// A line with a head at `to`.
TD_API bool td_debug_arrow(const td_World *world, td_Vec2 from, td_Vec2 to, td_Colour colour);
/// The outline of a circle.
TD_API bool td_debug_circle(const td_World *world, td_Vec2 centre, float radius, td_Colour colour);
/// The outline of a box. `size` is the full width and height.
TD_API bool td_debug_box(const td_World *world, td_Vec2 centre, td_Vec2 size, float angle, td_Colour colour);
/// A label at a point. The text is copied.
TD_API bool td_debug_text(const td_World *world, const char *text, td_Vec2 position, td_Colour colour);

typedef enum td_DebugKind {
    TD_DEBUG_LINE,
    TD_DEBUG_ARROW,
    TD_DEBUG_CIRCLE,
    TD_DEBUG_BOX,
    TD_DEBUG_TEXT,
} td_DebugKind;

typedef struct td_DebugShape {
    td_DebugKind kind;
    td_Vec2 position; ///< the start of a line or arrow; otherwise the centre
    td_Vec2 to;       ///< lines and arrows
    td_Vec2 size;     ///< boxes
    float radius;     ///< circles
    float angle;      ///< boxes
    td_Colour colour;
    bool game_clock;  ///< its system stops with the game clock, so it stays while that stands still
    const char *text; ///< null unless it is text
} td_DebugShape;

typedef struct td_DebugShapes {
    int count;
    const td_DebugShape *shapes;
} td_DebugShapes;

/// Those of the last tick that succeeded, and those drawn since. Outside a tick they last until the world is
/// next stepped, restored or drawn on; from td_past_latest(), until the next publication.
TD_API td_DebugShapes td_debug_shapes(const td_World *world);
