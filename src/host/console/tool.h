// Gives a run its console, as `options.console` says: in the window, or else on standard input.
#pragma once

#include "host/run/state.h"

extern const tdi_Tool tdi_console_tool;
