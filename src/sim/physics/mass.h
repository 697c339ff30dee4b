// What a body weighs, from its colliders.
#pragma once

#include "sim/physics/columns.h"

typedef struct tdi_Moments {
    double mass, x, y, squares; // about the body's origin
} tdi_Moments;

// Start it zeroed. Sensors weigh nothing, unless a body has no other mass.
typedef struct tdi_Scales {
    tdi_Moments solid, sensors;
} tdi_Scales;

// Adds a collider at a pose in the body's frame. `form` is null for a collider that has none.
void tdi_scales_add(tdi_Scales *scales, const tdi_Columns *columns, int row, const tdi_Form *form,
                    tdi_Pose local);

// `body` may be null.
td_Mass tdi_scales_read(const tdi_Scales *scales, const td_Body *body);

static inline td_Mass tdi_mass_of(float mass, float gyration, td_Vec2 centre, const td_Body *body) {
    if (body && body->mass > 0)
        mass = body->mass;
    return (td_Mass){mass, body && body->fixed_rotation ? 0 : mass * gyration, centre};
}
