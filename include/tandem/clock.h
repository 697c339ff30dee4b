// Time in the simulation. Ticks always go on; the game clock follows them at a scale that is state.
#pragma once

#include "tandem/types.h"

/// The running tick, counted from 1, or between ticks the last one.
TD_API uint64_t td_tick(const td_World *world);

/// Ticks a second.
TD_API int td_tick_rate(const td_World *world);

/// Seconds on the game clock, the running tick included.
TD_API double td_clock_time(const td_World *world);

TD_API double td_clock_scale(const td_World *world);

/// From the next tick on: 0 pauses, 0.25 is slow motion, and the most is 64. Rounded to 1/65536.
TD_API bool td_clock_set_scale(td_World *world, double scale);
