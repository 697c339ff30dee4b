// Worlds in which twenty systems each write a component of their own, and the same bytes as plain arrays.
#pragma once

#include "tandem/world.h"

#define SYSTEMS 20

typedef enum Contents {
    CONTENTS_PLAIN,       // twenty components of two floats
    CONTENTS_CHURNING,    // the same, and one entity in a hundred is replaced each tick
    CONTENTS_COLLECTIONS, // the same, and one with a list of 16 numbers, a name and a map of 8 entries
} Contents;

typedef struct Scene {
    int entities;
    Contents contents;
    int writers; // how many of the systems write; the others only read

    td_World *world;
    size_t bytes; // that a tick with all the writers changes, without capacities or the indices of maps
    float *live, *copy;
} Scene;

void scene_open(Scene *scene, int writers);
void scene_close(Scene *scene);

// Both leave the caches as a tick does.
void scene_step(Scene *scene);
void scene_step_plain(Scene *scene);
