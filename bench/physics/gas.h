// The gas scene beside Chipmunk, by instruction set, by schedule, and with ten times the bodies.
#pragma once

#include "harness.h"

void measure_gas_variants(Bench *bench);
