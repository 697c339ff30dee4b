// Tolerances, and the limits that have no public name. docs/physics.md states them all.
#pragma once

#define TDI_SLOP 0.005f       // metres: shapes this near count as touching
#define TDI_SPECULATIVE 0.02f // metres: shapes this near get a contact, which lets them close and no more

#define TDI_MIN_MASS 1e-9f
#define TDI_MAX_MASS 1e18f
#define TDI_MAX_FORCE 1e20f
#define TDI_MAX_FACTOR 1e4f // friction, damping, gravity and its scale
#define TDI_MAX_RATE 1000
#define TDI_MAX_SUBSTEPS 64
#define TDI_MAX_AWAKE_PIECES (1 << 24)
#define TDI_MAX_PAIRS (1 << 22) // of pieces whose bounds overlap, in one step
