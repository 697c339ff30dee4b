// The character mover. See docs/mover.md.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

/// The component TD_MOVER.
typedef struct td_Mover {
    float step_height;
} td_Mover;

/// The component TD_FOOTING: what a mover found.
typedef struct td_Footing {
    td_Entity ground;
} td_Footing;
