// What a run's tools show over the game in its window, and the keys that they take.
#pragma once

#include "host/run/state.h"
#include "view/window.h"

// Either function may be null.
typedef struct tdi_Overlay {
    // Between frames. Returns whether it took the event, which the game then does not get.
    bool (*event)(tdi_Run *run, const tdi_WindowEvent *event);
    // After the game has drawn, while the workers step the world: only the past may be read.
    void (*draw)(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas);
} tdi_Overlay;

bool tdi_overlays_take_event(tdi_Run *run, const tdi_WindowEvent *event);
void tdi_overlays_draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas);
