// The panel at the foot of a replay's window.
#pragma once

#include "host/replay/player.h"
#include "host/run/view/overlays.h"

extern const tdi_Overlay tdi_replay_overlay;

void tdi_timeline_draw(tdi_Run *run, const td_Frame *frame, td_Canvas *canvas);

// The position under an x on the track, or that of a mark very near it. `label` is then the mark's, and
// otherwise null.
uint64_t tdi_timeline_position_at(const tdi_Run *run, float x, const char **label);
