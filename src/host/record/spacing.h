// How often a recording takes hashes and keyframes. docs/recordings.md gives the rules in words.
#pragma once

#include "tandem/core.h"

typedef enum tdi_Purpose {
    TDI_PURPOSE_FILE,       // somebody asked for it
    TDI_PURPOSE_LIVE_TRAIL, // only for a failure, in a game that has time to spare between its ticks
    TDI_PURPOSE_TRAIL,      // only for a failure
} tdi_Purpose;

typedef struct tdi_Since {
    uint64_t ticks, ns; // and what they took
} tdi_Since;

typedef struct tdi_Spacing {
    tdi_Purpose purpose;
    size_t state_size; // at the latest hash
    tdi_Since hash, keyframe;
} tdi_Spacing;

void tdi_spacing_add_tick(tdi_Spacing *spacing, uint64_t ns);
bool tdi_spacing_wants_hash(const tdi_Spacing *spacing);
bool tdi_spacing_wants_keyframe(const tdi_Spacing *spacing);
