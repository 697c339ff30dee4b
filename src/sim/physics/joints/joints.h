// The passes of a step that know joints, in their order.
#pragma once

#include "sim/physics/step/step.h"

// Runs in every step, before the bodies are gathered. It checks joints that are new or changed, and disturbs
// their bodies; also a sleeping body whose other end is awake.
bool tdi_joints_review(tdi_Step *step);

// Runs once the bodies are final. It fills `step->joints` in iteration order, and sets TDI_BODY_JOINTED.
bool tdi_joints_gather(tdi_Step *step);

// Whether a joint keeps two bodies from colliding, by their roots. For any thread, after gathering.
bool tdi_joints_keep_apart(const tdi_Step *step, td_Entity a, td_Entity b);

// Runs last in every step, when no pass holds a pointer into the world: it removes the joints that broke.
bool tdi_joints_finish(tdi_Step *step);
