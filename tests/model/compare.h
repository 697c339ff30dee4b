// Comparing the engine with the model. Each function gives false and a td_error() at the first difference.
#pragma once

#include "model/model.h"
#include "model/subject.h"

// `view` is the subject's world, or one of its past.
bool same_state(const Subject *subject, const td_World *view, const Model *model);
// With the model's events of `first_tick` and later.
bool same_events(const Subject *subject, const td_World *view, const Model *model, int first_tick);
// Steps the subject.
bool same_outcome(Subject *subject, const Outcome *outcome);
