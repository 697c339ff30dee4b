// Scenes as plain data, from which any engine can build its world. The tests and the benchmarks share them.
// Running out of memory here ends the program.
#pragma once

#include "tandem/maths.h"

enum {
    LAYOUT_RATE = 60,
    LAYOUT_SUBSTEPS = 4,
    LAYOUT_MOST_SHAPES = 32,
    LAYOUT_MOST_POINTS = 64,
    LAYOUT_WORLD = -1, // the end of a hinge that is no body
};

typedef enum LayoutForm {
    LAYOUT_CIRCLE,
    LAYOUT_BOX,
    LAYOUT_CAPSULE, // upright
    LAYOUT_POLYGON, // convex, of up to 8 points
    LAYOUT_SEGMENT,
    LAYOUT_CHAIN, // ground, from left to right
} LayoutForm;

typedef struct LayoutShape {
    LayoutForm form;
    td_Vec2 size, offset; // the full width and height
    float density, friction, restitution;
    bool meets_nothing;
    int point_count;
    td_Vec2 points[LAYOUT_MOST_POINTS];
} LayoutShape;

typedef struct LayoutBody {
    int shape, more_shapes; // those that follow `shape`
    td_Vec2 position, velocity;
    bool is_static, asleep;
} LayoutBody;

typedef struct LayoutHinge {
    int a, b;
    td_Vec2 point; // in the world
    float motor_speed, motor_torque;
} LayoutHinge;

typedef struct Layout {
    td_Vec2 gravity;
    bool sleep;
    float room; // from the middle to the inner faces of the walls, where it has them
    int shape_count, body_count, hinge_count;
    LayoutShape shapes[LAYOUT_MOST_SHAPES];
    LayoutBody *bodies;
    LayoutHinge *hinges;
} Layout;

// With gravity of 10, and no sleep.
Layout *layout_create(void);
void layout_destroy(Layout *layout);

// Of density 1, friction 0.6 and restitution 0.
LayoutShape layout_shape(LayoutForm form, float width, float height);
// Frictionless, and of restitution 1.
LayoutShape layout_elastic(LayoutShape shape);
LayoutShape layout_segment(float left, float right);

// These give the new one's number.
int layout_add_shape(Layout *layout, LayoutShape shape);
int layout_add_body(Layout *layout, LayoutBody body);
int layout_add_static(Layout *layout, LayoutShape shape, td_Vec2 position);
int layout_add_hinge(Layout *layout, LayoutHinge hinge);

// The six standard scenes of docs/benchmarks.md. `scale` multiplies the number of bodies along each side.
typedef Layout *LayoutMaker(float scale);
LayoutMaker layout_gas, layout_large_pyramid, layout_many_pyramids, layout_tumbler, layout_smash,
    layout_joint_grid;
