// Builds the arena and fills the rivers.
#include "swarm.h"

#define MOTES_A_FLOCK 8000
#define SHARDS_A_FLOCK 7
#define CORE_SEEDS 280

// A mote hits its own flock and everything solid, so that the rivers can cross.
#define SOLID_LAYER (UINT64_C(1) << FLOCKS)

// The arena is laid out on a disc of radius 1, which is then stretched to fill the screen.
static td_Vec2 stretched(td_Vec2 on_disc) {
    return td_vec2(67 * on_disc.x, 37 * on_disc.y);
}

td_Affine river_shape(int flock) {
    td_Vec2 along = td_vec2_from_angle((float)flock * 2 * TD_PIF / FLOCKS);
    return (td_Affine){stretched(along), stretched(td_vec2_scale(td_vec2_perpendicular(along), 0.44f))};
}

// In the bay between the other two rivers.
td_Vec2 well_place(int flock) {
    return td_vec2_scale(river_shape(flock).y, -2.3f);
}

static td_Entity spawn_solid(td_World *world, td_Vec2 at, float angle, td_Collider collider) {
    collider.layer = SOLID_LAYER;
    collider.friction = 0;
    td_Entity entity = td_spawn(world, 0);
    td_add(world, entity, TD_TRANSFORM, &(td_Transform){at, angle, {1, 1}});
    td_add(world, entity, TD_COLLIDER, &collider);
    return entity;
}

static void build_walls(td_World *world) {
    const float thickness = 20;
    for (int side = -1; side <= 1; side += 2) {
        spawn_solid(world, td_vec2((float)side * (ARENA_WIDTH + thickness) / 2, 0), 0,
                    td_collider_box(thickness, ARENA_HEIGHT + 2 * thickness));
        spawn_solid(world, td_vec2(0, (float)side * (ARENA_HEIGHT + thickness) / 2), 0,
                    td_collider_box(ARENA_WIDTH, thickness));
    }
}

// Seeds at the golden angle, as in a sunflower.
static void build_core(td_World *world) {
    for (int seed = 1; seed <= CORE_SEEDS; seed++) {
        float out = td_sqrtf((float)seed / CORE_SEEDS);
        td_Vec2 at = td_vec2_scale(td_vec2_from_angle(2.399963f * (float)seed), CORE_RADIUS * out);
        spawn_solid(world, at, 0, td_collider_circle(0.38f - 0.2f * out * out));
    }
}

// Pegs that swell towards the corners, like the dots of a printed picture.
static void build_reef(td_World *world) {
    const float pitch = 1.5f;
    for (int row = -34; row <= 34; row++) {
        for (int column = -53; column <= 53 - (row & 1); column++) {
            td_Vec2 at = {pitch * ((float)column + 0.5f * (float)(row & 1)), pitch * 0.866f * (float)row};
            float depth = td_vec2_length(td_vec2(at.x / 80, at.y / 48)) - 0.97f;
            if (depth > 0)
                spawn_solid(world, at, 0, td_collider_circle(td_minf(0.1f + 1.1f * depth, 0.5f)));
        }
    }
}

// A mill stands opposite each well, and tells of what strikes it.
static void build_mill(td_World *world, td_Vec2 at) {
    for (int blade = 0; blade < 2; blade++) {
        td_Entity entity = spawn_solid(world, at, (float)blade * TD_PIF / 2, td_collider_box(13, 1));
        td_add(world, entity, TD_VELOCITY, &(td_Velocity){.angular = -2});
        td_add(world, entity, TD_KINEMATIC, NULL);
        td_add(world, entity, TD_REPORT_HITS, &(td_ReportHits){.min_speed = 6});
    }
}

static void build_well(td_World *world, int flock) {
    td_Vec2 at = well_place(flock);
    td_Entity well = td_spawn(world, 0);
    td_add(world, well, TD_TRANSFORM, &(td_Transform){at, 0, {1, 1}});
    td_add(world, well, types.well, &(Well){flock});
}

static td_Entity spawn_rider(td_World *world, td_Random *random, int flock, td_Collider collider) {
    td_Affine river = river_shape(flock);
    td_Vec2 on_circle = td_random_direction(random);
    td_Vec2 along = td_vec2_normalized(td_affine_vector(river, td_vec2_perpendicular(on_circle)));
    Rider rider = {flock, 0.45f * td_random_normal(random)};
    // Outer lanes run faster, which draws clots out into streaks.
    rider.pace = td_random_range(random, 11, 12) + 2.5f * rider.lane;
    td_Vec2 aside = td_vec2_scale(td_vec2_perpendicular(along), -5 * rider.lane);

    collider.friction = 0;
    td_Entity entity = td_spawn(world, 0);
    td_add(world, entity, TD_TRANSFORM,
           &(td_Transform){td_vec2_add(td_affine_point(river, on_circle), aside), 0, {1, 1}});
    td_add(world, entity, TD_VELOCITY, &(td_Velocity){td_vec2_scale(along, rider.pace)});
    td_add(world, entity, TD_COLLIDER, &collider);
    td_add(world, entity, types.rider, &rider);
    return entity;
}

static void fill_river(td_World *world, td_Random *random, int flock) {
    for (int i = 0; i < MOTES_A_FLOCK; i++) {
        float size = td_random_float(random);
        td_Collider mote = td_collider_circle(0.04f + 0.04f * size + 0.16f * td_powf(size, 24));
        mote.restitution = 1;
        mote.layer = UINT64_C(1) << flock;
        mote.mask = mote.layer | SOLID_LAYER;
        spawn_rider(world, random, flock, mote);
    }
    for (int i = 0; i < SHARDS_A_FLOCK; i++) {
        float side = td_random_range(random, 0.9f, 1.9f);
        td_Collider shard = td_collider_box(side, side);
        shard.density = 0.25f;
        shard.layer = SOLID_LAYER;
        td_add(world, spawn_rider(world, random, flock, shard), types.shard, NULL);
    }
}

// The arena is seen from above. Nothing stacks and nothing rests, so one sub-step will do.
static void set_physics(td_World *world) {
    td_PhysicsSettings *settings = td_singleton_mut(world, TD_PHYSICS_SETTINGS);
    settings->gravity = td_vec2(0, 0);
    settings->substeps = 1;
    settings->sleep_speed = 0;
}

bool td_game_start(td_World *world) {
    td_Random random = td_random_for(world, 0);
    td_error_clear();
    set_physics(world);
    build_walls(world);
    build_core(world);
    build_reef(world);
    for (int flock = 0; flock < FLOCKS; flock++) {
        build_well(world, flock);
        build_mill(world, td_vec2_scale(well_place(flock), -0.88f));
        fill_river(world, &random, flock);
    }
    // Any call above that failed has left its message.
    return td_error()[0] == '\0';
}
