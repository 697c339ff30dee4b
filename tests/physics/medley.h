// A small game with every feature of physics in it, in a closed room.
#pragma once

#include "scenes.h"
#include "tandem/joints.h"

#define MEDLEY_HALF_WIDTH 40.0f
#define MEDLEY_HEIGHT 24.0f

// An empty world with the game's systems. They fold every message of physics, and the answers to some
// queries, into a singleton, so that the world's hash covers those and their order.
td_World *medley_world(const td_WorldOptions *options);

void medley_populate(td_World *world, td_Random *random);

typedef struct MedleyDiary {
    uint64_t digest;
    int32_t begins, ends, hits, breaks, finds;
} MedleyDiary;

const MedleyDiary *medley_diary(const td_World *world);

// Gives the entity a circle, box, capsule, or a convex or concave polygon, in place of what it had.
void medley_reshape(td_World *world, td_Entity entity, td_Random *random);

// A dynamic body of such a shape.
td_Entity medley_spawn(td_World *world, td_Vec2 position, td_Random *random);

// Holds `b` where it is, with a random choice of motor, limit and spring. `a` may be 0.
td_Entity medley_join(td_World *world, td_JointKind kind, td_Entity a, td_Entity b, td_Random *random);
