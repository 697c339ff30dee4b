// Wells, score and the clock of a round.
#include "swarm.h"

#define WELL_REST 7.0
#define RESULT_TIME 2.0
#define BURST_POINTS 500
#define BURST_TIME 1.0f
#define SHARD_POINTS 25

static bool wants_to_play(const td_World *world) {
    return td_input_presses(world, 0, TD_ID("gather")) || td_input_presses(world, 0, TD_ID("scatter")) ||
           td_input_presses(world, 0, TD_ID("swirl")) || td_input_presses(world, 0, TD_ID("blast"));
}

static void start_round(td_World *world, Round *round) {
    *round = (Round){PHASE_PLAY, ROUND_TIME, .best = round->best};
    td_Batch batch;
    for (td_Query query = {{td_write(types.well)}}; td_query_next(world, &query, &batch);) {
        Well *wells = td_column_mut(&batch, types.well);
        for (int i = 0; i < batch.count; i++) {
            wells[i].fill = 0;
            td_send_cancel(world, batch.entities[i], types.reopen);
        }
    }
}

static void keep_time(td_World *world, const td_Batch *batch) {
    Round *round = td_singleton_mut(world, types.round);
    // The higher the combo, the faster it ebbs.
    round->streak = td_maxf(round->streak - (30 + 0.07f * round->streak) * batch->dt, 0);
    round->time_left = td_maxf(round->time_left - batch->dt, 0);
    if (round->phase == PHASE_PLAY && round->time_left == 0) {
        round->phase = PHASE_OVER;
        round->time_left = RESULT_TIME;
        round->best = round->score > round->best ? round->score : round->best;
    } else if (round->time_left == 0 && wants_to_play(world)) {
        start_round(world, round);
    }
}

// Returns the points that were earned.
static int award(Round *round, int points) {
    points = round->phase == PHASE_PLAY ? points * round_combo(round) : 0;
    round->score += points;
    return points;
}

static void on_swallowed(td_World *world, const td_Batch *batch) {
    const Swallowed *swallowed = batch->message;
    Round *round = td_singleton_mut(world, types.round);
    Well *well = td_get_mut(world, batch->target, types.well);
    td_Vec2 at = well_place(well->flock);
    if (swallowed->flock == NO_FLOCK) {
        round->streak /= 2;
        td_emit(world, types.flash, &(Flash){at, FLASH_SPOIL, NO_FLOCK});
    } else if (swallowed->flock != well->flock) {
        round->streak = td_maxf(round->streak - 3, 0);
    } else if (well_is_open(well)) {
        award(round, 1);
        round->streak = td_minf(round->streak + 1, MAX_COMBO * STREAK_A_COMBO - 1);
        if (++well->fill < WELL_CAPACITY)
            return;
        round->time_left += round->phase == PHASE_PLAY ? BURST_TIME : 0;
        td_emit(world, types.flash, &(Flash){at, FLASH_BURST, well->flock, award(round, BURST_POINTS)});
        start_wave(world, at, 30);
        td_send_after(world, WELL_REST, batch->target, types.reopen, NULL);
    }
}

static void on_reopen(td_World *world, const td_Batch *batch) {
    (void)world;
    ((Well *)td_column_mut(batch, types.well))->fill = 0;
}

static void on_shattered(td_World *world, const td_Batch *batch) {
    (void)batch;
    award(td_singleton_mut(world, types.round), SHARD_POINTS);
}

static void on_hit(td_World *world, const td_Batch *batch) {
    const td_Hit *hit = batch->message;
    const Rider *rider = td_get(world, hit->other, types.rider);
    if (rider)
        td_emit(world, types.flash, &(Flash){hit->point, FLASH_BUMP, rider->flock});
}

bool declare_rules(td_World *world) {
    const td_SystemDef systems[] = {
        {"keep_time", keep_time, .stage = TD_PRE_UPDATE, .writes = {types.round, types.well}},
        {"on_reopen", on_reopen, .stage = TD_PRE_UPDATE, .on = types.reopen, .each = {td_write(types.well)}},
        {"on_swallowed", on_swallowed, .on = types.swallowed, .writes = {types.round, types.well}},
        {"on_shattered", on_shattered, .on = types.shattered, .writes = {types.round}},
        {"on_hit", on_hit, .stage = TD_POST_UPDATE, .on = TD_HIT, .reads = {types.rider}},
    };
    for (int i = 0; i < TD_COUNT(systems); i++)
        if (!td_system(world, &systems[i]))
            return false;
    return true;
}
