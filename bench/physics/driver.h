// What the benchmark asks of an engine. A failure ends the program.
#pragma once

#include "scene.h"
#include "tandem/world.h"

#include <stddef.h>

typedef struct Driver Driver;

typedef struct Run {
    const Driver *driver;
    const Scene *scene;
    const Layout *layout;
    int threads;
    bool profile, find_peak;        // both spoil the time
    const td_WorldOptions *options; // for Tandem; null for the defaults
} Run;

// A peer that is not installed has only a name. Chipmunk has nothing after `tick`.
struct Driver {
    const char *name;
    void *(*open)(const Run *run); // builds a world, with each thread on a core of its own
    void (*close)(void *world);
    void (*tick)(void *world); // with what the scene has the game do
    BodyEnd (*read)(void *world, int body);
    size_t (*snapshot_bytes)(void *world);
    void (*keep)(void *world);
    void (*restore)(void *world);  // to what was last kept
    uint64_t (*hash)(void *world); // Tandem only
    void (*profile)(void *world);  // Tandem only: from now on, and prints the result on closing
};

extern const Driver tandem_driver, box2d_driver, chipmunk_driver;
