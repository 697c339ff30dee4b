// Cuts the plane into parallel bands that hold about as many bodies each, however the bodies are spread.
//
// The cuts decide the order of the pairs, so they follow from the bodies alone: never from the number of
// threads or from an earlier step.
#pragma once

#include "sim/physics/bodies.h"

#define TDI_MAX_BANDS 128
#define TDI_BAND_CELLS 4096

// Cells of equal length. The first and the last also hold all that lies beyond them.
typedef struct tdi_Ruler {
    float origin, cells_a_metre, last_cell;
} tdi_Ruler;

static inline tdi_Ruler tdi_ruler(float origin, float length, int cells) {
    return (tdi_Ruler){origin, (float)(cells - 1) / td_maxf(length, TD_MIN_COLLIDER_SIZE),
                       (float)(cells - 1)};
}

static inline int tdi_ruler_cell(tdi_Ruler ruler, float coordinate) {
    return (int)td_clampf((coordinate - ruler.origin) * ruler.cells_a_metre, 0, ruler.last_cell);
}

typedef struct tdi_Bands {
    int count;
    int axis;                  // that is cut: 0 for x, 1 for y
    float cuts[TDI_MAX_BANDS]; // where each band ends and the next begins; FLT_MAX for the last
    tdi_Ruler ruler;
    uint8_t earliest[TDI_BAND_CELLS]; // the first band in each of the ruler's cells
} tdi_Bands;

// The bodies need not have been checked.
void tdi_bands_plan(tdi_Bands *bands, const tdi_Bodies *bodies);

static inline int tdi_band_of(const tdi_Bands *bands, float coordinate) {
    int band = bands->earliest[tdi_ruler_cell(bands->ruler, coordinate)];
    band += coordinate >= bands->cuts[band];
    while (coordinate >= bands->cuts[band])
        band++;
    return band;
}
