// A component that draws itself: the view shows every entity that has TD_SHAPE and TD_TRANSFORM.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

typedef enum td_ShapeKind {
    TD_SHAPE_CIRCLE,
    TD_SHAPE_BOX,
} td_ShapeKind;

/// Centred on the entity, and turned and scaled with it.
typedef struct td_Shape {
    td_ShapeKind kind; ///< default TD_SHAPE_CIRCLE
    float radius;      ///< of a circle; default 0.5
    td_Vec2 size;      ///< the full width and height of a box; default <1, 1>
    float corner;      ///< the radius of a box's corners
    td_Colour colour;  ///< default white
    int32_t layer;     ///< higher layers cover lower ones
    float glow;        ///< how far a halo of its colour reaches beyond its edge, in metres
} td_Shape;
