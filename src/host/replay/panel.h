// What the window's panel keeps between frames. It starts as zeroes.
#pragma once

#include "tandem/maths.h"

typedef struct tdi_ReplayPanel {
    bool is_hidden;
    bool is_dragging, was_paused; // the latter, before the drag
    td_Vec2 pointer;

    // Where its parts were last drawn, in screen units.
    float top, track_left, track_right, track_bottom, button_right;
} tdi_ReplayPanel;
