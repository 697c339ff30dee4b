// The gas scene's circles in the arrangements that slow other broad phases down.
#pragma once

#include "harness.h"
#include "scene.h"

void measure_awkward_scenes(Bench *bench, const GasScene *scene);
