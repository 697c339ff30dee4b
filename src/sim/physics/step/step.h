// One step of physics, and what its passes leave for each other. docs/physics-internals.md has the outline.
//
// All of this is scratch or cache. Passes that give false leave a message, and the tick fails.
#pragma once

#include "base/platform/atomic.h"
#include "sim/physics/broad/pairs.h"
#include "sim/physics/columns.h"

enum {
    TDI_BODY_DYNAMIC = 1 << 0,
    TDI_BODY_BULLET = 1 << 1,
    TDI_BODY_ROUND = 1 << 2, // one circle about its centre, so that turning moves no surface
    TDI_BODY_NEVER_SLEEPS = 1 << 3,
    TDI_BODY_HELD = 1 << 4, // a mover: its velocity here is 0, and nothing is written back
    TDI_BODY_JOINTED = 1 << 5,
    TDI_BODY_FORESEES = 1 << 6, // see foresight.h
};

// An awake body as the step begins. Those that are not dynamic have inverse masses of 0.
typedef struct tdi_StepBody {
    td_Vec2 velocity;
    float spin;
    float inverse_mass;
    td_Vec2 centre; // of mass, in the world
    float angle;
    float inverse_inertia;
    td_Vec2 acceleration;
    float angular_acceleration;
    float linear_damping, angular_damping;
    td_Vec2 local_centre;
    float inner; // of its thinnest solid piece
    float reach; // from `centre` to its farthest point
    uint32_t first_piece, piece_count;
    uint32_t flags;
} tdi_StepBody;

// Of the point that is `arm` from its centre.
static inline td_Vec2 tdi_velocity_at(const tdi_StepBody *body, td_Vec2 arm) {
    return td_vec2_add(body->velocity, td_vec2_scale(td_vec2_perpendicular(arm), body->spin));
}

// Where the step takes a body: its centre moves by `shift`, and it turns about that by `turn`.
typedef struct tdi_Motion {
    td_Vec2 velocity;
    float spin, spare;
    td_Vec2 shift;
    float turn;
    float depth; // of its deepest overlap with a static or kinematic piece as the step began; 0 or more
} tdi_Motion;

// The ends of a constraint: a dynamic body's number, TDI_STILL_BODY, or for a kinematic one tdi_link_flip().
typedef struct tdi_Link {
    int32_t a, b;
} tdi_Link;

// Between a kinematic body's number and its form in a link, either way.
static inline int32_t tdi_link_flip(int32_t body) {
    return -2 - body;
}

// Between solid pieces, of which the first is awake and dynamic. The solver reads it four members at a time.
typedef struct tdi_Contact {
    td_Vec2 normal; // from `a` to `b`
    float friction, restitution;
    td_Vec2 anchors[2]; // from the centre of `a`
    float separations[2];
    td_Vec2 between; // from the centre of `a` to that of `b`, if that is awake
    float forces[3]; // as in tdi_KeptContact
    float impulse;   // along the normal in the whole step, once it is solved
    float conveyor_speed;
    tdi_PieceId a, b;
    uint8_t
        features[2]; // with one point the second is TDI_NO_FEATURE, and its other values repeat the first's
    uint16_t flags;  // as in tdi_KeptContact
} tdi_Contact;

// The start of a tdi_KeptContact. It is noted while the pieces are in the cache.
typedef struct tdi_Parties {
    td_Entity a, b;
    uint32_t number_a, number_b;
} tdi_Parties;

typedef struct tdi_Run {
    uint32_t first, count;
} tdi_Run;

#define TDI_CHUNK_BODIES 256

// Consecutive bodies of one table. They own consecutive pieces, pairs and contacts.
typedef struct tdi_Chunk {
    _Alignas(TDI_CACHE_LINE) const tdi_Columns *columns;
    tdi_Run bodies, pieces, contacts;
    uint32_t first_kept;  // of its contacts in the world's list
    uint32_t piece_flags; // of all its pieces together
    uint32_t met_flags;   // of both pieces of all its pairs together
    uint32_t first_fast, fast_count, clear_count, sleepy_count, stray_count;
    bool failed, bounces;
} tdi_Chunk;

// The joints with an awake dynamic end.
typedef struct tdi_AwakeJoints {
    int count;
    const tdi_Link *links;
    const uint8_t *families;   // below TDI_JOINT_FAMILIES; a vector holds joints of one family
    const td_Entity *entities; // that have the TD_JOINT
} tdi_AwakeJoints;

typedef struct tdi_Roster tdi_Roster;
typedef struct tdi_Sleep tdi_Sleep;
typedef struct tdi_Maps tdi_Maps;
typedef struct tdi_Islands tdi_Islands;
typedef struct tdi_Clearing tdi_Clearing;
typedef struct tdi_JointWork tdi_JointWork;
typedef struct tdi_Foresight tdi_Foresight;
typedef struct tdi_SweepWork tdi_SweepWork;
typedef struct tdi_TouchWork tdi_TouchWork;

typedef struct tdi_Step {
    td_World *world; // of the system, which runs alone
    Store *store;
    const tdi_PhysicsTypes *types;
    tdi_Crew crew;
    td_PhysicsSettings settings;
    float dt;
    int tick_rate;

    tdi_Still fixed;    // static pieces, and those of kinematic bodies that sleep
    tdi_Still sleeping; // of dynamic bodies

    // What is awake, in iteration order.
    int chunk_count, body_count, piece_count;
    uint32_t piece_flags; // of all awake pieces together
    TDI_ROOM(tdi_Chunk) chunks;
    TDI_ROOM(tdi_StepBody) bodies;
    TDI_ROOM(td_Entity) entities;
    TDI_ROOM(uint32_t) rows;
    TDI_ROOM(tdi_Motion) motions;
    TDI_ROOM(tdi_Run) owned; // each body's contacts
    TDI_ROOM(tdi_Piece) pieces;
    TDI_ROOM(tdi_Bounds) bounds;

    tdi_Pairs pairs;
    TDI_ROOM(tdi_Contact) contacts; // with gaps between the chunks
    TDI_ROOM(tdi_Link) links;       // for each contact
    TDI_ROOM(tdi_Parties) parties;  // the same
    TDI_ROOM(uint8_t) point_counts; // the same
    bool bounces;                   // some contact has restitution
    tdi_AwakeJoints joints;
    TDI_ROOM(uint32_t) fast, strays; // bodies, listed by each chunk from the place of its first

    // Each is made by its own passes when first needed, and goes with the allocator.
    tdi_Roster *roster;
    tdi_Sleep *sleep;
    tdi_Maps *maps;
    tdi_PairSearch *pair_search;
    tdi_Islands *islands;
    tdi_Clearing *clearing;
    uint32_t last_fast_count; // with those in the clearing
    tdi_JointWork *joint_work;
    tdi_Foresight *foresight;
    tdi_SweepWork *sweep_work;
    tdi_TouchWork *touch_work;
} tdi_Step;

static inline const tdi_Piece *tdi_step_piece(const tdi_Step *step, tdi_PieceId id) {
    return id & TDI_FIXED_PIECE ? &step->fixed.pieces.at[id - TDI_FIXED_PIECE] : &step->pieces.at[id];
}

// Zeroed memory for one of the step's parts; null, with a message, if there is none.
void *tdi_step_allocate(tdi_Step *step, size_t size);

// Has the passes that follow shared among the threads, if so many bodies are worth it.
void tdi_step_choose_crew(tdi_Step *step, int bodies);

// Runs the passes. The members up to `tick_rate` must be set, and the settings checked.
bool tdi_step_run(tdi_Step *step);

// Has a sleeping dynamic body's island woken before the bodies are gathered. Anything else is ignored.
bool tdi_sleep_disturb(tdi_Step *step, td_Entity body);

// Whether a collider is static or asleep, and just as the last step left it.
bool tdi_roster_is_undisturbed(const tdi_Step *step, td_Entity entity);
