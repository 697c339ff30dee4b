// The gas scene, as plain numbers that every engine builds its own world from.
#pragma once

#define GAS_STEPS 300
#define GAS_RATE 60
#define GAS_RADIUS 0.5f // the boxes are 1 by 1

typedef struct GasBody {
    float x, y, vx, vy;
} GasBody;

typedef struct GasWall {
    float x, y, width, height;
} GasWall;

typedef struct GasScene {
    float half; // the walls' inner faces are this far from the origin
    GasWall walls[4];
    int box_count, circle_count;
    GasBody *boxes, *circles;
} GasScene;

// `times` as many bodies as the standard scene, at the same density.
GasScene gas_scene_create(int times);
void gas_scene_destroy(GasScene *scene);

// What a run of GAS_STEPS steps, after one that is not timed, came to.
typedef struct GasResult {
    double ms;     // a step
    double energy; // as a part of that at the start
    int escaped;
} GasResult;

// Adds one circle's last state to the result.
void gas_tally(const GasScene *scene, GasResult *result, GasBody circle);

// The peers' drivers.
GasResult gas_run_chipmunk(const GasScene *scene);
GasResult gas_run_box2d(const GasScene *scene);
