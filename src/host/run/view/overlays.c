#include "host/run/view/overlays.h"

#include "base/profile/zone.h"
#include "host/profile/view/overlay.h"

#include "host/console/view/dropdown.h"
#include "host/replay/view/timeline.h"
#include "host/rewind/view/overlay.h"
#include "tandem/draw.h"

static bool toggle_physics(tdi_Run *run, const tdi_WindowEvent *event) {
    if (event->kind != TDI_WINDOW_KEY_DOWN || event->key != TD_KEY_F4)
        return false;
    run->shown_physics = run->shown_physics ? 0 : TD_SHOW_USUAL;
    return true;
}

// The scene draws it, so that a screenshot without a window has it too.
static const tdi_Overlay physics_overlay = {toggle_physics};

// From the back to the front, which is offered each event first.
static const tdi_Overlay *const overlays[] = {
    &physics_overlay,

    &tdi_replay_overlay,

    &tdi_rewind_overlay,

    &tdi_profiler_overlay,

    &tdi_console_overlay,

    NULL,
};

bool tdi_overlays_take_event(tdi_Run *run, const tdi_WindowEvent *event) {
    for (int i = TD_COUNT(overlays) - 1; i >= 0; i--)
        if (overlays[i] && overlays[i]->event && overlays[i]->event(run, event))
            return true;
    return false;
}

void tdi_overlays_draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas) {
    TDI_ZONE("overlays");
    for (int i = 0; i < TD_COUNT(overlays); i++)
        if (overlays[i] && overlays[i]->draw)
            overlays[i]->draw(run, frame, canvas);
}
