// What the benchmark runs: a layout, what the game does to it, and how the result is judged.
#pragma once

#include "physics/layout.h"

enum {
    MOST_FIGURES = 3,
    ROLLBACK_TICKS = 8
};

// A body as an engine left it.
typedef struct BodyEnd {
    td_Vec2 position, velocity;
    float angle;
    bool asleep;
} BodyEnd;

// Lower is better. The list ends at a null name.
typedef struct Quality {
    struct {
        const char *name, *unit;
        double value;
    } figures[MOST_FIGURES + 1];
} Quality;

typedef Quality Judge(const Layout *layout, const BodyEnd *ends);

// What one timed step is.
typedef enum Timing {
    TIME_TICK,
    TIME_FIRST_RUN, // ROLLBACK_TICKS ticks; the world is then restored, and runs them again untimed
    TIME_ROLLBACK,  // that restore and second run
} Timing;

typedef struct Scene {
    const char *name;
    LayoutMaker *make;
    int steps; // that are timed
    Judge *judge;
    double target; // how many times as fast as Box2D; 0 for an awkward scene
    int warm_up;   // untimed ticks after the first
    int judged_at; // the tick, if it lies past the timed ones
    Timing timing;
    int churn, churn_pool; // so many of the layout's last `churn_pool` bodies are replaced in each tick
    bool drag;             // the game scales every velocity by DRAG in each tick
} Scene;

#define DRAG 0.9999f

// Ends with a null name.
extern const Scene scenes[];

// The number of the `index`th body that is replaced.
static inline int scene_churned(const Scene *scene, const Layout *layout, int index) {
    int pool = scene->churn_pool < layout->body_count ? scene->churn_pool : layout->body_count;
    return layout->body_count - 1 - index % pool;
}

LayoutMaker layout_giant_in_gas, layout_sparse, layout_pile, layout_giant_in_pile, layout_sleepers,
    layout_sleepers_and_balls, layout_one_spot, layout_mixed_pile, layout_twenty, layout_rollback;

Judge judge_gas, judge_pyramid, judge_pyramids, judge_tumbler, judge_smash, judge_joints, judge_sleep,
    judge_pile;
