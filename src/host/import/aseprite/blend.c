// The formulas are those of the W3C's "Compositing and Blending", in bytes.
#include "host/import/aseprite/blend.h"

#include <math.h>
#include <stdlib.h>

// At most 255. Nothing divided by anything is 0.
static int divide(int a, int b) {
    return a == 0 ? 0 : a >= b ? 255 : (a * 255 + b / 2) / b;
}

static int screen(int below, int above) {
    return below + above - tdi_ase_scale(below, above);
}

static int hard_light(int below, int above) {
    return above < 128 ? tdi_ase_scale(below, 2 * above) : screen(below, 2 * above - 255);
}

static int soft_light(int below, int above) {
    double base = below / 255.0, light = above / 255.0;
    double lifted = base <= 0.25 ? ((16 * base - 12) * base + 4) * base : sqrt(base);
    double change = light <= 0.5 ? (2 * light - 1) * base * (1 - base) : (2 * light - 1) * (lifted - base);
    return (int)((base + change) * 255 + 0.5);
}

static int mix_channel(tdi_AseBlend mode, int below, int above) {
    switch (mode) {
    case TDI_ASE_MULTIPLY:
        return tdi_ase_scale(below, above);
    case TDI_ASE_SCREEN:
        return screen(below, above);
    case TDI_ASE_OVERLAY:
        return hard_light(above, below); // NOLINT(readability-suspicious-call-argument)
    case TDI_ASE_DARKEN:
        return below < above ? below : above;
    case TDI_ASE_LIGHTEN:
        return below > above ? below : above;
    case TDI_ASE_DODGE:
        return divide(below, 255 - above);
    case TDI_ASE_BURN:
        return 255 - divide(255 - below, above);
    case TDI_ASE_HARD_LIGHT:
        return hard_light(below, above);
    case TDI_ASE_SOFT_LIGHT:
        return soft_light(below, above);
    case TDI_ASE_DIFFERENCE:
        return abs(below - above);
    case TDI_ASE_EXCLUSION:
        return below + above - 2 * tdi_ase_scale(below, above);
    case TDI_ASE_ADDITION:
        return below + above < 255 ? below + above : 255;
    case TDI_ASE_SUBTRACT:
        return below > above ? below - above : 0;
    default:
        return divide(below, above);
    }
}

typedef struct Colour {
    double of[3];
} Colour;

static Colour colour_of(tdi_AsePixel pixel) {
    return (Colour){{pixel.rgb[0] / 255.0, pixel.rgb[1] / 255.0, pixel.rgb[2] / 255.0}};
}

static int weakest(Colour colour) {
    int later = colour.of[1] < colour.of[2] ? 1 : 2;
    return colour.of[0] < colour.of[later] ? 0 : later;
}

static int strongest(Colour colour) {
    int later = colour.of[1] > colour.of[2] ? 1 : 2;
    return colour.of[0] > colour.of[later] ? 0 : later;
}

static double luminosity(Colour colour) {
    return 0.3 * colour.of[0] + 0.59 * colour.of[1] + 0.11 * colour.of[2];
}

static double saturation(Colour colour) {
    return colour.of[strongest(colour)] - colour.of[weakest(colour)];
}

static Colour with_luminosity(Colour colour, double wanted) {
    double shift = wanted - luminosity(colour);
    for (int i = 0; i < 3; i++)
        colour.of[i] += shift;
    double grey = luminosity(colour), low = colour.of[weakest(colour)], high = colour.of[strongest(colour)];
    for (int i = 0; i < 3; i++) {
        if (low < 0 && grey > low)
            colour.of[i] = grey + (colour.of[i] - grey) * grey / (grey - low);
        if (high > 1 && high > grey)
            colour.of[i] = grey + (colour.of[i] - grey) * (1 - grey) / (high - grey);
    }
    return colour;
}

static Colour with_saturation(Colour colour, double wanted) {
    double least = colour.of[weakest(colour)], range = saturation(colour);
    for (int i = 0; i < 3; i++)
        colour.of[i] = range > 0 ? (colour.of[i] - least) * wanted / range : 0;
    return colour;
}

// Where green and another are the weakest channels, the first of them stayed as it was.
static Colour with_old_saturation(Colour colour, double wanted) {
    Colour result = with_saturation(colour, wanted);
    double least = colour.of[weakest(colour)];
    int twin = colour.of[0] == least ? 0 : colour.of[2] == least ? 1 : -1;
    if (saturation(colour) > 0)
        result.of[strongest(colour)] = wanted;
    if (colour.of[1] == least && twin >= 0)
        result.of[twin] = least;
    return result;
}

static Colour mix_colour(tdi_AseBlend mode, Colour below, Colour above) {
    double light = luminosity(below);
    switch (mode) {
    case TDI_ASE_HUE:
        return with_luminosity(with_saturation(above, saturation(below)), light);
    case TDI_ASE_SATURATION:
        return with_luminosity(with_saturation(below, saturation(above)), light);
    case TDI_ASE_OLD_HUE:
        return with_luminosity(with_old_saturation(above, saturation(below)), light);
    case TDI_ASE_OLD_SATURATION:
        return with_luminosity(with_old_saturation(below, saturation(above)), light);
    case TDI_ASE_COLOUR:
        return with_luminosity(above, light);
    default:
        return with_luminosity(below, luminosity(above));
    }
}

static tdi_AsePixel mix(tdi_AseBlend mode, tdi_AsePixel below, tdi_AsePixel above) {
    if ((mode >= TDI_ASE_HUE && mode <= TDI_ASE_LUMINOSITY) || mode >= TDI_ASE_OLD_HUE) {
        Colour mixed = mix_colour(mode, colour_of(below), colour_of(above));
        for (int i = 0; i < 3; i++)
            above.rgb[i] = (uint8_t)(int)(255 * mixed.of[i]);
        return above;
    }
    for (int i = 0; i < 3; i++)
        above.rgb[i] = (uint8_t)mix_channel(mode, below.rgb[i], above.rgb[i]);
    return above;
}

// Both have some alpha.
static tdi_AsePixel cover(tdi_AsePixel below, tdi_AsePixel above) {
    if (above.alpha == 255)
        return above;
    int alpha = screen(below.alpha, above.alpha);
    for (int i = 0; i < 3; i++)
        below.rgb[i] = (uint8_t)(below.rgb[i] + (above.rgb[i] - below.rgb[i]) * above.alpha / alpha);
    below.alpha = (uint8_t)alpha;
    return below;
}

static tdi_AsePixel move_towards(tdi_AsePixel from, tdi_AsePixel to, int share) {
    for (int i = 0; i < 3; i++)
        from.rgb[i] = (uint8_t)(from.rgb[i] + tdi_ase_scale(to.rgb[i] - from.rgb[i], share));
    return from;
}

// A mode counts only as far as there is something below. Aseprite weighs that in two steps.
static tdi_AsePixel blend_pixel(tdi_AseBlend mode, tdi_AsePixel below, tdi_AsePixel above) {
    tdi_AsePixel plain = cover(below, above);
    if (mode == TDI_ASE_NORMAL)
        return plain;
    tdi_AsePixel mixed = cover(below, mix(mode, below, above));
    return move_towards(move_towards(plain, mixed, below.alpha), mixed,
                        tdi_ase_scale(below.alpha, above.alpha));
}

void tdi_ase_blend(tdi_AsePixel *below, const tdi_AsePixel *above, int count, tdi_AseBlend mode,
                   int opacity) {
    for (int i = 0; i < count; i++) {
        tdi_AsePixel pixel = above[i];
        pixel.alpha = (uint8_t)tdi_ase_scale(pixel.alpha, opacity);
        if (pixel.alpha)
            below[i] = below[i].alpha ? blend_pixel(mode, below[i], pixel) : pixel;
    }
}
