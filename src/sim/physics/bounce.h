// Bounces one contact after another. Each impulse conserves momentum, and at restitution 1 energy, so any
// sequence of them does too.
#pragma once

#include "sim/physics/bodies.h"

// The working copy of a body in contact.
typedef struct tdi_Mover {
    td_Vec2 velocity;
    td_Vec2 shift; // to be added to its position
    float inverse_mass;
    uint8_t contacts; // up to UINT8_MAX
    uint8_t group;    // that made the copy
    bool shared;      // with another group
    bool struck;      // at a contact that touched
    float spin, turn; // as `velocity` and `shift`
    float inverse_inertia;
    float inner_radius;
    tdi_BodyId id;
} tdi_Mover;

typedef struct tdi_BouncePoint {
    float separation;   // before any shift
    float carried;      // the speed at which kinematic bodies part it
    float arm_a, arm_b; // the torque of a unit of force along the normal
} tdi_BouncePoint;

typedef struct tdi_Bounce {
    tdi_Mover *a, *b; // a fixed body is a mover that is at rest and infinitely heavy
    td_Vec2 normal;
    float mass; // of the two together, if neither turns
    float restitution;
    float slop;           // the overlap that is left alone
    int count;            // of points; 0 stands for one, where neither body turns
    float speed, impulse; // the fastest closing so far, and the sum of the impulses
    tdi_BouncePoint points[2];
} tdi_Bounce;

// What a pass changed by more than a trifle.
#define TDI_MOVED_ANY 1u
#define TDI_MOVED_SHARED 2u

typedef struct tdi_Pass {
    float dt;
    bool backwards;
    bool calming; // holds contacts inside a crowd to their restitution too: see bounce.c
} tdi_Pass;

unsigned tdi_bounce_all(tdi_Bounce *bounces, int count, tdi_Pass pass);
