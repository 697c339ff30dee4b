// What the passes remember of the joints, so that those which nobody touched cost next to nothing.
#pragma once

#include "sim/physics/joints/ends.h"
#include "sim/physics/joints/joints.h"

typedef enum tdi_JointFamily {
    TDI_FAMILY_PIN,    // a hinge and no more
    TDI_FAMILY_HINGE,  // other hinges, welds and mouse joints
    TDI_FAMILY_SLIDER, // and wheels
    TDI_FAMILY_DISTANCE,
} tdi_JointFamily;

enum {
    TDI_TIE_KNOWN = 1 << 0,
    TDI_TIE_WORKS = 1 << 1, // it has a dynamic end, and nothing is off
    TDI_TIE_APART = 1 << 2,
    TDI_TIE_CHILD_A = 1 << 3,
    TDI_TIE_CHILD_B = 1 << 4,
    TDI_TIE_ANCHORED = 1 << 5, // an end is fixed, but may be moved by writing its transform
    TDI_TIE_RESTLESS = 1 << 6, // an end is a child or kinematic, so no stamp tells when it changes
};

// Left by the review's threads for the one that acts.
enum {
    TDI_NEWS_CHANGED = 1 << 0,
    TDI_NEWS_RETIED = 1 << 1, // it is new, or has other ends
    TDI_NEWS_LOOSE = 1 << 2,  // an end is gone
    TDI_NEWS_FAULTY = 1 << 3,
    TDI_NEWS_RELINK = 1 << 4, // what gathering goes by has changed
};

// A joint as it was last reviewed.
typedef struct tdi_Tie {
    uint64_t hash;      // of the component and its state's print
    uint32_t roots[2];  // the entity indices of its bodies; TDI_NO_ROOT for the world
    uint16_t tables[2]; // that its ends were in
    uint8_t roles;      // of both ends, four bits each
    uint8_t flags, family, news;
} tdi_Tie;

#define TDI_NO_ROOT UINT32_MAX

// A table, which may have joints.
typedef struct tdi_JointSheet {
    const td_Joint *joints;
    tdi_JointState *states;
    uint64_t table_stamp, joint_stamp;
    uint64_t state_stamp; // as the last step left it; another means that a tick was undone
    int count;
    bool stale;                   // its joints may have changed
    bool holds_end, holds_anchor; // any end, or a fixed one, is or was in it
    uint64_t transform_stamp;
    TDI_ROOM(tdi_Tie) ties;
} tdi_JointSheet;

#define TDI_BLOCK_JOINTS 256

// Consecutive joints of one table.
typedef struct tdi_JointBlock {
    int table, begin, end;
    int first_awake, awake_count;
    uint8_t flags, news; // of all its ties together
} tdi_JointBlock;

typedef struct tdi_AwakeJoint {
    uint32_t row;
    uint16_t table, flags;
} tdi_AwakeJoint;

typedef struct tdi_Strain {
    float force, torque;
    bool broke;
} tdi_Strain;

struct tdi_JointWork {
    bool sound;    // the last step's passes all ended
    bool linked;   // what was gathered holds for `bodies`
    bool reshaped; // an end may be in another table
    bool anchor_moved;
    uint64_t loads;
    TDI_ROOM(tdi_JointSheet) sheets; // by table
    TDI_ROOM(tdi_JointBlock) blocks; // in iteration order
    TDI_ROOM(int) due;               // the blocks to review
    int block_count;

    TDI_ROOM(td_Entity) bodies; // that were awake
    TDI_ROOM(int32_t) numbers;  // by entity index: one more than its form in a link
    TDI_ROOM(uint8_t) jointed;  // by body
    int body_count;

    // By awake joint.
    TDI_ROOM(tdi_AwakeJoint) awake;
    TDI_ROOM(tdi_Link) links;
    TDI_ROOM(uint8_t) families;
    TDI_ROOM(td_Entity) entities;
    TDI_ROOM(tdi_Strain) strains; // zero, but for those that break in this step
    int awake_count;
    atomic_bool strained;

    TDI_ROOM(uint64_t) apart; // a hash set of pairs of entity indices
    int apart_bits;

    TDI_ROOM(td_JointBroke) breaks;
    int break_count;
};

static inline uint64_t tdi_stamp_of(const Table *table, td_Type type) {
    return atomic_load_explicit(&tdi_table_column(table, type)->stamp, memory_order_relaxed);
}

// Has tdi_joints_finish() remove a joint.
bool tdi_joints_break(tdi_Step *step, td_Entity entity, float force, float torque);
