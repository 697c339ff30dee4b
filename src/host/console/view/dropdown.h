// The console in a run's window.
#pragma once

#include "host/run/state.h"

typedef struct tdi_Dropdown tdi_Dropdown;

tdi_Dropdown *tdi_dropdown_create(tdi_Run *run);
// Null is ignored.
void tdi_dropdown_destroy(tdi_Dropdown *dropdown);

extern const struct tdi_Overlay tdi_console_overlay;
