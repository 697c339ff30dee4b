#pragma once

#include "harness.h"

// The resident bytes of an entity beyond its components, with and without the undo copy.
void memory_benchmarks(Bench *bench);
