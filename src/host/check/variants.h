// The ways in which a game is played, and what a difference in each most likely means.
#pragma once

#include "host/check/protocol.h"

#define TDI_MAX_VARIANTS 24

typedef enum tdi_BuildKind {
    TDI_BUILD_USUAL,
    TDI_BUILD_FILLED, // local variables start with a pattern
    TDI_BUILD_OTHER,  // by the other compiler
    TDI_BUILD_KINDS,
} tdi_BuildKind;

typedef struct tdi_Variant {
    char name[24], description[160];
    const char *cause, *remedy;
    tdi_Manner manner;
    tdi_BuildKind build;
    char skipped[300]; // why, or empty
} tdi_Variant;

tdi_Variant tdi_reference_variant(td_Simd simd);

// Those that `only` names, or for null all, in the order in which they are suspected. Returns how many, or -1
// with a message. `simd` is the reference's.
int tdi_variants_choose(const char *only, td_Simd simd, tdi_Variant variants[TDI_MAX_VARIANTS]);

// Whether the two may be played by one process. If so, `host` now makes the changes of both.
bool tdi_variant_take_in(tdi_Variant *host, const tdi_Variant *guest, td_Simd reference);
