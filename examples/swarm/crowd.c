// What every mote and shard does. These systems are for-each, so the engine splits them over the cores.
#include "swarm.h"

#define RIVER_WIDTH 5.0f
#define WELL_REACH (1.5f * WELL_RADIUS)
#define MAX_WAVES 8

// All that pushes a rider, looked up once for a batch.
typedef struct Weather {
    td_Affine rivers[FLOCKS], to_circle[FLOCKS];
    td_Vec2 ripple; // a direction that turns with time
    Lure lure;
    struct {
        td_Entity entity;
        td_Vec2 at;
        int flock;
    } wells[FLOCKS]; // the open ones
    Wave waves[MAX_WAVES];
    int well_count, wave_count;
} Weather;

static Weather read_weather(const td_World *world) {
    Weather weather = {
        .ripple = td_vec2_from_angle(td_wrap_angle(-0.9f * (float)td_clock_time(world))),
        .lure = *(const Lure *)td_singleton_get(world, types.lure),
    };
    for (int flock = 0; flock < FLOCKS; flock++) {
        weather.rivers[flock] = river_shape(flock);
        td_affine_invert(weather.rivers[flock], &weather.to_circle[flock]);
    }
    td_Batch batch;
    for (td_Query query = {{td_read(types.well)}}; td_query_next(world, &query, &batch);) {
        const Well *wells = td_column(&batch, types.well);
        for (int i = 0; i < batch.count; i++) {
            weather.wells[weather.well_count].entity = batch.entities[i];
            weather.wells[weather.well_count].at = well_place(wells[i].flock);
            weather.wells[weather.well_count].flock = wells[i].flock;
            weather.well_count += well_is_open(&wells[i]);
        }
    }
    for (td_Query query = {{td_read(types.wave)}}; td_query_next(world, &query, &batch);) {
        const Wave *waves = td_column(&batch, types.wave);
        for (int i = 0; i < batch.count && weather.wave_count < MAX_WAVES; i++)
            weather.waves[weather.wave_count++] = waves[i];
    }
    return weather;
}

// Adds the angles of two directions.
static td_Vec2 turned(td_Vec2 a, td_Vec2 b) {
    return td_vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// A velocity from its parts along a direction and anticlockwise across it.
static td_Vec2 heading(td_Vec2 direction, float along, float across) {
    return turned(direction, td_vec2(along, across));
}

// The velocity that carries a rider downstream and back to its lane. The lanes swell and braid.
static td_Vec2 current(const Weather *weather, const Rider *rider, td_Vec2 at) {
    td_Vec2 on_circle = td_affine_vector(weather->to_circle[rider->flock], at);
    td_Vec2 bearing = td_vec2_normalized(on_circle);
    td_Affine river = weather->rivers[rider->flock];
    td_Vec2 along = td_vec2_normalized(td_affine_vector(river, td_vec2_perpendicular(bearing)));
    float outside = td_vec2_cross(td_vec2_sub(at, td_affine_vector(river, bearing)), along);

    td_Vec2 twice = turned(bearing, bearing);
    td_Vec2 ripple = turned(turned(turned(twice, twice), bearing), weather->ripple);
    float lane = RIVER_WIDTH * (rider->lane * (0.95f + 0.25f * ripple.x) + 0.16f * ripple.y);
    return heading(along, rider->pace, td_clampf(2.2f * (outside - lane), -16, 16));
}

// Bends `velocity` towards `wanted`; `grip` is the share of the difference that goes in a second.
static void ease(td_Vec2 *velocity, td_Vec2 wanted, float grip, float dt) {
    *velocity = td_vec2_lerp(*velocity, wanted, td_minf(grip * dt, 1));
}

// The lure gathers only its own colour, and shards.
static void feel_lure(const Lure *lure, bool favoured, td_Vec2 at, td_Vec2 *velocity, float dt) {
    td_Vec2 offset = td_vec2_sub(at, lure->at);
    float reach = lure->stir == STIR_SWIRL ? 2 * LURE_REACH : LURE_REACH;
    if (lure->stir == STIR_NONE || td_vec2_length_squared(offset) > reach * reach)
        return;
    float distance = td_vec2_length(offset), near = td_minf(3 * (1 - distance / reach), 1);
    td_Vec2 out = td_vec2_normalized(offset);
    // Inside the ball little pulls, or the catch would be crushed.
    float inwards = td_minf(5 * (lure->ball - distance), 0) - 0.25f * distance;
    if (lure->stir == STIR_SCATTER)
        ease(velocity, heading(out, 45, 0), 8 * near, dt);
    else if (lure->stir == STIR_SWIRL)
        ease(velocity, heading(out, 0.4f * (4 - distance) - 3, 26), 4 * near, dt);
    else if (favoured)
        ease(velocity, td_vec2_add(lure->velocity, heading(out, inwards, 1.3f * distance)), 26 * near, dt);
}

// The kick from the waves whose fronts have just passed this place.
static td_Vec2 wave_kick(const Weather *weather, td_Vec2 at, float dt) {
    td_Vec2 kick = {0, 0};
    for (const Wave *wave = weather->waves; wave < weather->waves + weather->wave_count; wave++) {
        td_Vec2 offset = td_vec2_sub(at, wave->centre);
        float distance = td_vec2_length(offset);
        if (distance < wave->radius && distance > wave->radius - 2 * WAVE_SPEED * dt)
            kick =
                td_vec2_add(kick, heading(td_vec2_normalized(offset), 24 - 16 * distance / wave->reach, 0));
    }
    return kick;
}

// Sends a rider back to the core, from where it swims out to its river.
static void rebirth(td_World *world, td_Entity entity, td_Transform *transform, td_Velocity *velocity) {
    td_Random random = td_random_for(world, entity);
    td_Vec2 out = td_random_direction(&random);
    transform->position = td_vec2_scale(out, CORE_RADIUS + td_random_range(&random, 1.5f, 3));
    velocity->linear = heading(out, 14, 8);
    td_teleport(world, entity);
}

// Draws a rider that is near a well into it. True if it has been swallowed.
static bool feel_wells(td_World *world, const Weather *weather, int flock, td_Vec2 at, td_Vec2 *velocity,
                       float dt) {
    for (int i = 0; i < weather->well_count; i++) {
        td_Vec2 offset = td_vec2_sub(at, weather->wells[i].at);
        float squared = td_vec2_length_squared(offset);
        if (squared < 0.3f * WELL_RADIUS * WELL_RADIUS)
            return td_send(world, weather->wells[i].entity, types.swallowed, &(Swallowed){flock});
        if (squared < WELL_REACH * WELL_REACH && flock == weather->wells[i].flock)
            ease(velocity, heading(td_vec2_normalized(offset), -12, 16), 14, dt);
    }
    return false;
}

static void swim(td_World *world, const td_Batch *batch) {
    const Weather weather = read_weather(world);
    const Rider *riders = td_column(batch, types.rider);
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    // The rows of a batch all have the same components.
    bool shards = td_has(world, batch->entities[0], types.shard);
    int caught[FLOCKS] = {0};

    for (int i = 0; i < batch->count; i++) {
        td_Vec2 at = transforms[i].position, *velocity = &velocities[i].linear;
        int flock = shards ? NO_FLOCK : riders[i].flock;
        ease(velocity, current(&weather, &riders[i], at), 2.6f, batch->dt);
        feel_lure(&weather.lure, shards || flock == weather.lure.flock, at, velocity, batch->dt);
        td_Vec2 kick = wave_kick(&weather, at, batch->dt);
        *velocity = td_vec2_add(*velocity, kick);

        bool shattered = shards && td_vec2_length_squared(kick) > 0;
        if (shattered) {
            td_send(world, 0, types.shattered, NULL);
            td_emit(world, types.flash, &(Flash){at, FLASH_SHATTER, NO_FLOCK});
        }
        if (shattered || feel_wells(world, &weather, flock, at, velocity, batch->dt))
            rebirth(world, batch->entities[i], &transforms[i], &velocities[i]);
        if (!shards && td_vec2_length_squared(td_vec2_sub(at, weather.lure.at)) < LURE_REACH * LURE_REACH)
            caught[flock]++;
    }
    for (int flock = 0; flock < FLOCKS; flock++)
        td_fold(world, flock, caught[flock]);
}

bool declare_crowd(td_World *world) {
    td_SystemDef system = {
        .name = "swim",
        .run = swim,
        .each = {td_read(types.rider), td_write(TD_TRANSFORM), td_write(TD_VELOCITY)},
        .reads = {types.lure, types.well, types.wave},
        .sends = {types.swallowed, types.shattered},
        .folds = {{TD_SUM, types.catch, "rose"},
                  {TD_SUM, types.catch, "gold"},
                  {TD_SUM, types.catch, "aqua"}},
        .batch_rows = 1024,
        .subsystem = "crowd",
    };
    return td_system(world, &system);
}
