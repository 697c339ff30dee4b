// One mover's move in one tick. It is worked out without writing to the world, and from where the mover
// starts, so that it is as exact far from the origin as near it.
#pragma once

#include "sim/physics/columns.h"
#include "sim/physics/query/index.h"
#include "tandem/mover.h"

// Where a cast was stopped, or what a mover is too near to.
typedef struct tdi_Block {
    float distance; // that it may go; below 0 if it is nearer than its skin already
    td_Vec2 normal; // towards the mover
    td_Vec2 point;  // from the move's origin
    td_Entity collider, root;
    uint64_t key;   // of the piece
    uint32_t flags; // of the piece
} tdi_Block;

typedef struct tdi_Movers tdi_Movers;

typedef struct tdi_Move {
    const tdi_Movers *all;
    td_Entity entity;
    td_Mover settings; // `up` has the length 1 or 0
    td_Vec2 right;
    float least_rise; // of a walkable normal along `up`
    td_Vec2 gravity;
    uint64_t layer, mask;
    tdi_Convex shape; // from its position
    td_Vec2 origin;   // its position as the tick began
    float angle;
    float skin;  // the gap that it keeps
    float inner; // casts use this thinner skin, so that a seam in a surface that it follows is out of reach

    td_Vec2 at; // from the origin
    td_Vec2 velocity;
    td_Footing footing;
    bool on_dynamic; // the ground that it last found is
    bool parting;    // it is getting out of something, and other movers must make room
} tdi_Move;

struct tdi_Movers {
    const td_World *world;
    const tdi_Index *index;
    float dt;
    int count;
    tdi_Move *moves;
    int *first_of_table; // each table's first move, or -1
    td_Vec2 *shifts;     // how far from where the index has it each is to be seen
    float widest_shift;  // along either axis
    bool has_maps;
};

// The place of an entity's move, or -1.
static inline int tdi_movers_find(const tdi_Movers *all, td_Entity entity) {
    const Slot slot = tdi_store_slot(all->world->store, entity);
    const int first = all->first_of_table[tdi_slot_table(slot)];
    return first < 0 ? -1 : first + (int)tdi_slot_row(slot);
}

static inline bool tdi_move_meets(const tdi_Move *move, const tdi_Piece *piece) {
    return (move->layer & piece->mask) && (move->mask & piece->layer) && piece->root != move->entity &&
           !(piece->flags & TDI_PIECE_SENSOR);
}

static inline td_Vec2 tdi_along(td_Vec2 from, td_Vec2 direction, float distance) {
    return td_vec2_add(from, td_vec2_scale(direction, distance));
}

// What is left of a vector in a surface.
static inline td_Vec2 tdi_flattened(td_Vec2 v, td_Vec2 normal) {
    return tdi_along(v, normal, -td_vec2_dot(v, normal));
}

static inline float tdi_move_height(const tdi_Move *move, td_Vec2 v) {
    return td_vec2_dot(v, move->settings.up);
}

static inline bool tdi_move_is_walkable(const tdi_Move *move, td_Vec2 normal) {
    return tdi_move_height(move, normal) >= move->least_rise;
}

// How far its shape reaches from its centre in a direction.
static inline float tdi_move_extent(const tdi_Move *move, td_Vec2 direction) {
    const td_Vec2 local = tdi_unturned(move->shape.axis, direction);
    return td_absf(local.x) * move->shape.half.x + td_absf(local.y) * move->shape.half.y + move->shape.radius;
}

// ---- sense.c. Directions have the length 1.

// Whether it is stopped within `length` of `from`. The body `ignored` does not stop it.
bool tdi_move_cast(const tdi_Move *move, td_Vec2 from, td_Vec2 direction, float length, td_Entity ignored,
                   tdi_Block *block);

// Whether a ray down from a point first meets a walkable surface, and its normal.
bool tdi_move_sound(const tdi_Move *move, td_Vec2 point, float depth, td_Vec2 *normal);

// Moves along a path and the surfaces in its way. It changes nothing but `at`.
void tdi_move_shove(tdi_Move *move, td_Vec2 path, td_Entity ignored);

// Gets out of what it is in or too near to, as far as there is room. Sets `inner` and `footing.crushed`.
void tdi_move_get_clear(tdi_Move *move);

// ---- buried.c

// Puts its middle just outside a tile map that holds it, by the shortest way.
void tdi_move_unbury(tdi_Move *move);

// ---- ground.c

// Makes what stopped it its ground.
void tdi_move_stand(tdi_Move *move, const tdi_Block *block);

// Moves with its ground, or loses one that has been put elsewhere or falls away.
void tdi_move_ride(tdi_Move *move);

// Comes down by at most `depth` onto ground, if there is any. `heading` is its last way along `right`.
bool tdi_move_settle(tdi_Move *move, float depth, float heading);

// Goes a distance to the right along the ground, or to the left. False if it is left with none.
bool tdi_move_walk(tdi_Move *move, float distance);

// ---- move.c

// Notes a wall or a ceiling, and takes the velocity that it blocks.
void tdi_move_bump(tdi_Move *move, const tdi_Block *block);

// Works out the members from `at` on, which start as the world has them.
void tdi_move_run(tdi_Move *move);
