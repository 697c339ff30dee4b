// A run's recorder: --record, and what is left behind when a game fails.
#pragma once

#include "host/run/state.h"

extern const tdi_Tool tdi_record_tool;
