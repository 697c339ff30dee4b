// Cuts the plane into parallel bands that hold about as many bodies each, however the bodies are spread.
//
// The cuts decide the order of the pairs, so they follow from the bodies alone: never from the number of
// threads or from an earlier step.
#pragma once

#include "sim/physics/bodies.h"

#define TDI_MAX_BANDS 128

typedef struct tdi_Bands {
    int count;
    int axis; // that is cut: 0 for x, 1 for y
    float cuts[TDI_MAX_BANDS -
               1]; // rising; a coordinate is in the band that follows the last cut at or below it
} tdi_Bands;

// The bodies need not have been checked.
void tdi_bands_plan(tdi_Bands *bands, const tdi_Bodies *bodies);
