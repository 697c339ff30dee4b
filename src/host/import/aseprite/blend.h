// Aseprite's blend modes, with its rounding.
#pragma once

#include <stdint.h>

// Not premultiplied.
typedef struct tdi_AsePixel {
    uint8_t rgb[3], alpha;
} tdi_AsePixel;

// As files number them.
typedef enum tdi_AseBlend {
    TDI_ASE_NORMAL,
    TDI_ASE_MULTIPLY,
    TDI_ASE_SCREEN,
    TDI_ASE_OVERLAY,
    TDI_ASE_DARKEN,
    TDI_ASE_LIGHTEN,
    TDI_ASE_DODGE,
    TDI_ASE_BURN,
    TDI_ASE_HARD_LIGHT,
    TDI_ASE_SOFT_LIGHT,
    TDI_ASE_DIFFERENCE,
    TDI_ASE_EXCLUSION,
    TDI_ASE_HUE,
    TDI_ASE_SATURATION,
    TDI_ASE_COLOUR,
    TDI_ASE_LUMINOSITY,
    TDI_ASE_ADDITION,
    TDI_ASE_SUBTRACT,
    TDI_ASE_DIVIDE,
    TDI_ASE_BLENDS,
    // As Aseprite painted these two until 2025.
    TDI_ASE_OLD_HUE = TDI_ASE_BLENDS,
    TDI_ASE_OLD_SATURATION,
} tdi_AseBlend;

// The nearest whole number to a * b / 255. Below 0 it is at times one more, as Aseprite's is.
static inline int tdi_ase_scale(int a, int b) {
    int product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

// Paints `count` pixels over those of `below`. `opacity` is 0 to 255.
void tdi_ase_blend(tdi_AsePixel *below, const tdi_AsePixel *above, int count, tdi_AseBlend mode, int opacity);
