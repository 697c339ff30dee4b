// The system that moves characters, after the step. It runs alone.
#pragma once

#include "tandem/query.h"

void tdi_movers_run(td_World *world, const td_Batch *batch);
