// The rule for sounds, which libsndfile reads.
#pragma once

#include "host/cook/rule.h"

extern const tdi_Rule tdi_sound_rule;
