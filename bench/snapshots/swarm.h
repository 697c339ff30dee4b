#pragma once

#include "harness.h"

// What a history costs examples/swarm, forwards and backwards.
void measure_swarm(Bench *bench);
