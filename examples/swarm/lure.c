// The player's hand and its shockwaves. Until somebody clicks, the lure plays by itself.
#include "swarm.h"

#define CHARGE_TIME 0.9f
#define LEAST_CHARGE 0.2f
#define LEAST_CATCH 15
#define DEMO_TRIP 7.0

typedef struct Wish {
    td_Vec2 at;
    Stir stir;
    bool charging;
} Wish;

static Wish player_wish(const td_World *world) {
    td_Vec2 corner = {ARENA_WIDTH / 2, ARENA_HEIGHT / 2};
    return (Wish){
        .at = td_vec2_min(td_vec2_max(td_input_pointer(world, 0), td_vec2_negate(corner)), corner),
        .stir = td_input_down(world, 0, TD_ID("swirl"))     ? STIR_SWIRL
                : td_input_down(world, 0, TD_ID("scatter")) ? STIR_SCATTER
                : td_input_down(world, 0, TD_ID("gather"))  ? STIR_GATHER
                                                            : STIR_NONE,
        .charging = td_input_down(world, 0, TD_ID("blast")),
    };
}

// Each trip scoops at a river and then carries the catch to its well.
static Wish demo_wish(const td_World *world) {
    double trips = td_clock_time(world) / DEMO_TRIP;
    int flock = (int)(trips + 1) % FLOCKS;
    float part = (float)(trips - (int)trips);
    td_Vec2 scoop =
        td_affine_point(river_shape(flock), td_vec2_from_angle(2.3f + 1.5f * td_minf(part, 0.45f)));
    float carry = td_clampf((part - 0.45f) / 0.4f, 0, 1);
    return (Wish){td_vec2_lerp(scoop, well_place(flock), carry * carry * (3 - 2 * carry)),
                  part > 0.25f ? STIR_GATHER : STIR_NONE};
}

// The lure takes on the commonest colour round it, and keeps that while it gathers any.
static void take_colour(Lure *lure, const Catch *catch) {
    const int counts[FLOCKS] = {catch->rose, catch->gold, catch->aqua};
    if (lure->stir != STIR_GATHER || lure->flock == NO_FLOCK || counts[lure->flock] < LEAST_CATCH) {
        int most = 0;
        for (int flock = 1; flock < FLOCKS; flock++)
            most = counts[flock] > counts[most] ? flock : most;
        lure->flock = counts[most] < LEAST_CATCH ? NO_FLOCK : most;
    }
    lure->ball = lure->flock == NO_FLOCK ? 0 : 0.19f * td_sqrtf((float)counts[lure->flock]);
}

void start_wave(td_World *world, td_Vec2 centre, float reach) {
    td_add(world, td_spawn(world, 0), types.wave, &(Wave){centre, 0, reach});
}

static void move_lure(td_World *world, const td_Batch *batch) {
    const Round *round = td_singleton_get(world, types.round);
    Lure *lure = td_singleton_mut(world, types.lure);
    Catch *catch = td_singleton_mut(world, types.catch);
    Wish wish = round->phase == PHASE_DEMO ? demo_wish(world) : player_wish(world);

    // The catch follows only so fast, so a jerk of the mouse spills it.
    td_Vec2 step = td_vec2_sub(wish.at, lure->at);
    float speed = td_minf(td_vec2_length(step) / batch->dt, 130);
    lure->velocity = td_vec2_lerp(lure->velocity, td_vec2_scale(td_vec2_normalized(step), speed), 0.7f);
    lure->at = wish.at;

    take_colour(lure, catch);
    lure->stir = wish.stir;
    *catch = (Catch){0};

    if (!wish.charging && lure->charge > LEAST_CHARGE)
        start_wave(world, lure->at, 8 + 34 * lure->charge);
    lure->charge = wish.charging ? td_minf(lure->charge + batch->dt / CHARGE_TIME, 1) : 0;
}

static void spread_waves(td_World *world, const td_Batch *batch) {
    Wave *waves = td_column_mut(batch, types.wave);
    for (int i = 0; i < batch->count; i++) {
        waves[i].radius += WAVE_SPEED * batch->dt;
        if (waves[i].radius > waves[i].reach)
            td_despawn(world, batch->entities[i]);
    }
}

bool declare_lure(td_World *world) {
    const td_SystemDef systems[] = {
        {"move_lure", move_lure, .reads = {types.round}, .writes = {types.lure, types.catch}},
        {"spread_waves", spread_waves, .each = {td_write(types.wave)}},
    };
    return td_system(world, &systems[0]) && td_system(world, &systems[1]);
}
