// Tells the game of contacts that begin and end, and of hits.
#pragma once

#include "sim/physics/step/step.h"

// Runs in every step, also one with nothing awake: after the sweep, and before anything falls asleep.
bool tdi_touches_report(tdi_Step *step);
