// The rewind keys, and the timeline that shows while they are held.
#pragma once

#include "host/run/view/overlays.h"

extern const tdi_Overlay tdi_rewind_overlay;
