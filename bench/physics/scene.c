#include "scene.h"

const Scene scenes[] = {
    {"gas", layout_gas, 300, judge_gas, .target = 4},
    {"large_pyramid", layout_large_pyramid, 500, judge_pyramid, .target = 1, .judged_at = 600},
    {"many_pyramids", layout_many_pyramids, 200, judge_pyramids, .target = 1},
    {"tumbler", layout_tumbler, 750, judge_tumbler, .target = 1.5},
    {"smash", layout_smash, 300, judge_smash, .target = 1.5},
    {"joint_grid", layout_joint_grid, 500, judge_joints, .target = 1.5},

    {"giant_free", layout_giant_in_gas, 60},
    {"sparse", layout_sparse, 60},
    {"churn", layout_gas, 60, .churn = 200, .churn_pool = 20000},
    {"pile", layout_pile, 200, judge_pile},
    {"giant_pile", layout_giant_in_pile, 200, judge_pile},
    {"mixed_pile", layout_mixed_pile, 400, judge_pile},
    {"one_spot", layout_one_spot, 30},
    {"twenty", layout_twenty, 10000},
    {"asleep", layout_sleepers, 640, judge_sleep, .warm_up = 45},
    {"asleep_100", layout_sleepers_and_balls, 640, judge_sleep, .warm_up = 45},
    {"asleep_churn", layout_sleepers_and_balls, 640, judge_sleep, .warm_up = 45, .churn = 2,
     .churn_pool = 100},
    {"asleep_drag", layout_sleepers_and_balls, 128, judge_sleep, .warm_up = 45, .drag = true},
    {"eight_ticks", layout_rollback, 24, .warm_up = 60, .timing = TIME_FIRST_RUN},
    {"rollback", layout_rollback, 24, .warm_up = 60, .timing = TIME_ROLLBACK},
    {0},
};
