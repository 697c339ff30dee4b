// Whole islands that are solved together, as the kernels see them. Constraints come in batches, one to a
// lane, and those of a batch have no body in common. Which ones share a batch must not change a result,
// beyond the sign of a zero.
#pragma once

#include "base/simd/kernel.h"
#include "sim/physics/step/step.h"

typedef struct tdi_Triple {
    _Alignas(16) float x;
    float y, angle, spare;
} tdi_Triple;

// A constraint and the slots of its ends. An end that is not dynamic has a slot to itself, with inverse
// masses of 0, and so do the unused lanes of a batch, which come last.
typedef struct tdi_Seat {
    int32_t constraint; // among the step's contacts or awake joints; -1 for an unused lane
    uint32_t a, b;
} tdi_Seat;

// A constraint as a damped spring: impulse = -mass * (mass_scale * (speed + rate * error)) - relief * total.
typedef struct tdi_Softness {
    float rate, mass_scale, relief;
} tdi_Softness;

// For a frequency above 0, and sub-steps of `h` seconds.
static inline tdi_Softness tdi_softness(float hertz, float damping_ratio, float h) {
    const float omega = 2 * TD_PIF * hertz, lag = 2 * damping_ratio + h * omega, gain = h * omega * lag;
    return (tdi_Softness){omega / lag, gain / (1 + gain), 1 / (1 + gain)};
}

typedef struct tdi_Batches {
    const tdi_Seat *seats;
    void *data; // the kernel's own, aligned for any vector
} tdi_Batches;

typedef struct tdi_Group {
    const tdi_Step *step;
    float h, inverse_h; // of a sub-step
    float rate; // sub-steps a second as if the game clock ran at its normal speed; stiffness follows it
    // By slot.
    tdi_Triple *velocities;
    tdi_Triple *shifts; // since the step began
    tdi_Triple *masses; // `x` is the inverse mass, and `angle` the inverse inertia
    tdi_Triple *pulls;  // what forces add to the velocity in a sub-step
    tdi_Batches contacts, joints;
} tdi_Group;

// A step prepares; in each sub-step it adds forces, warms, solves, moves the bodies and relaxes; and it
// stores.
typedef enum tdi_Pass {
    TDI_PASS_PREPARE, // may read velocities, but not write them
    TDI_PASS_WARM,    // applies the last sub-step's impulses again
    TDI_PASS_SOLVE,   // also corrects errors of position
    TDI_PASS_RELAX,   // takes back the speed that those corrections added
    TDI_PASS_BOUNCE,  // of contacts only, a few times after the last sub-step
    TDI_PASS_STORE,   // like the first, in any order
} tdi_Pass;

#define TDI_JOINT_FAMILIES 4
#define TDI_CONTACT_LANE_BYTES 160 // the most of `data` for a lane
#define TDI_JOINT_LANE_BYTES 256

// Runs a pass over the batches from `begin` to `end`, in order. Contacts also go backwards: down from the
// batch before `begin`.
typedef void tdi_PassKernel(const tdi_Group *group, tdi_Pass pass, int begin, int end);
TDI_KERNEL_DECLARE(tdi_PassKernel, tdi_contact_pass);
TDI_KERNEL_DECLARE(tdi_PassKernel, tdi_joint_pass);

typedef int tdi_LaneCountKernel(void);
TDI_KERNEL_DECLARE(tdi_LaneCountKernel, tdi_lane_count);
