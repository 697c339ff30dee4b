// The pool as a game uses it.
#pragma once

#include "harness.h"

// Measures how ticks of back-to-back loops and graphs of real work scale, and what a paused game costs.
void frame_benchmarks(Bench *bench);
