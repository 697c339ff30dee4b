// Entities that draw themselves, and the view's say in how they look. Main thread only.
//
// Each entity with a TD_TRANSFORM and a TD_SHAPE or TD_SPRITE is drawn between its last two ticks, by layer.
// They are drawn just before the first thing that the game draws in a frame, so set the camera and the looks
// before that. td_draw_clear() paints beneath them.
#pragma once

#include "tandem/canvas.h"
#include "tandem/types.h"

/// None of this is state: rules never see it, and no snapshot holds it.
typedef struct td_Look {
    td_Colour tint; ///< painted over its own colours, as strongly as its alpha says; default transparent
    td_Vec2 offset; ///< metres, added to the position
    td_Vec2 scale;  ///< multiplies the transform's; default <1, 1>
    float angle;    ///< added to the transform's
    float opacity;  ///< multiplies its alpha; default 1
    bool hidden;
} td_Look;

TD_API td_Look td_look_defaults(void);

/// The defaults for an entity that has been given none.
TD_API td_Look td_look(const td_Canvas *canvas, td_Entity entity);

/// Holds until it is set again, the entity dies, or the world is restored or reloaded.
TD_API bool td_look_set(td_Canvas *canvas, td_Entity entity, td_Look look);

/// Between `true` and `false`, drawing goes beneath the entities. Begin before anything else is drawn.
TD_API bool td_canvas_set_background(td_Canvas *canvas, bool background);
