#include "host/run/view/overlays.h"

#include "base/profile/zone.h"
#include "host/profile/view/overlay.h"

#include "host/console/view/dropdown.h"
#include "host/replay/view/timeline.h"
#include "host/rewind/view/overlay.h"

// From the back to the front, which is offered each event first.
static const tdi_Overlay *const overlays[] = {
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
