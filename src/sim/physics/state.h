// What physics keeps in the world beside the game's components. These are hidden types: described, and so
// copied, hashed and saved, but taken by no public call. A save may be damaged, so numbers in them that name
// other things are checked before use.
#pragma once

#include "sim/store/store.h"
#include "tandem/collections.h"
#include "tandem/maths.h"

#define TDI_PRINT_UNSEEN 0 // no step has met it yet, so its pose means nothing
#define TDI_PRINT_AWAKE 1
#define TDI_PRINT_STILL (UINT64_C(1) << 63) // is set in every hash

// A column that comes with TD_COLLIDER and with TD_BODY.
typedef struct tdi_BodyState {
    td_Vec2 position; // of the entity in the world, as the last step left it
    float angle;
    float rest_time;
    uint64_t print;         // while it is static or asleep, a hash of its settings, to notice a change
    uint32_t island;        // the sleeping one that it is in, from 1; or 0
    uint32_t first_contact; // that it owns, if it owns any
} tdi_BodyState;

// A column that comes with TD_JOINT.
typedef struct tdi_JointState {
    uint64_t print; // a hash of the joint at the last step; 0 before the first
    float forces[5];
    float angle; // with its whole turns, for a limit that spans more than one
} tdi_JointState;

enum {
    TDI_CONTACT_TOUCHING = 1
};

// Those of one owner are consecutive, in the order of its pieces and then of its partners' keys.
typedef struct tdi_KeptContact {
    td_Entity a, b; // `a` is the owner
    uint32_t number_a, number_b;
    float forces[3]; // along the normal at each point, and of friction
    uint8_t features[2];
    uint16_t flags;
} tdi_KeptContact;

// A singleton: the contacts of the last step.
typedef struct tdi_KeptContacts {
    td_List contacts;
} tdi_KeptContacts;

// Bodies that sleep and wake together. Its members are its bodies and their parts, then its joints, then
// the fixed colliders that it touches.
typedef struct tdi_Island {
    uint32_t first_member, body_count, joint_count, support_count; // a free island has no bodies
    uint32_t first_contact, contact_count;
} tdi_Island;

// A singleton, written only when something falls asleep or wakes.
typedef struct tdi_Sleepers {
    td_List islands;      // tdi_Island
    td_List free_islands; // uint32_t, from 1
    td_List members;      // td_Entity, with gaps
    td_List contacts;     // tdi_KeptContact, with gaps
    td_Vec2 gravity;      // under which they fell asleep
    uint32_t member_gaps, contact_gaps;
} tdi_Sleepers;

// Two entities that have been told of a TD_CONTACT_BEGIN, and not yet of its end.
typedef struct tdi_Touch {
    td_Entity low, high;
} tdi_Touch;

// A singleton.
typedef struct tdi_Touches {
    td_List touches; // in order
} tdi_Touches;

typedef struct tdi_PhysicsTypes {
    const TypeInfo *body_state, *joint_state, *contacts, *sleepers, *touches;
} tdi_PhysicsTypes;
