// What both engines are given: static boxes and circles, and the queries to ask among them.
#pragma once

#include "tandem/maths.h"

#define THINGS 10000
#define QUERIES 20000
#define THING_SIZE 1.0f
#define CAST_RADIUS 0.25f
#define OVERLAP_RADIUS 2.0f

typedef enum Kind {
    RAYS,
    CIRCLE_CASTS,
    OVERLAPS,
} Kind;

typedef struct Field {
    Kind kind;
    td_Vec2 positions[THINGS]; // every other one is a box
    float angles[THINGS];
    td_Vec2 from[QUERIES], path[QUERIES];
    double answer; // Tandem's sum of the distances travelled, or of the colliders overlapped
} Field;

double box2d_trial(void *field);
