// Movers that run and jump at random through seeded levels.
#include "sim/physics/geometry/distance.h"
#include "sim/physics/geometry/form.h"
#include "tandem/clock.h"
#include "tandem/jobs.h"
#include "tandem/snapshot.h"
#include "walkers.h"

#include <stdlib.h>

#define HALF 8
#define ROCKS 25
#define RUNNERS 24
#define PLAYED 300 // ticks, after which all stop

static void play(td_World *world, const td_Batch *batch) {
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    const td_Footing *footings = td_column(batch, TD_FOOTING);
    for (int i = 0; i < batch->count; i++) {
        if (td_tick(world) >= PLAYED) {
            velocities[i].linear =
                td_vec2(0, footings[i].air_time > 0 ? td_minf(velocities[i].linear.y, 0) : 0);
            continue;
        }
        td_Random random = td_random_for(world, batch->entities[i]);
        if (td_random_chance(&random, 0.1f))
            velocities[i].linear.x = td_random_range(&random, -9, 9);
        if (footings[i].ground && td_random_chance(&random, 0.05f))
            velocities[i].linear.y = td_random_range(&random, 1, 14);
        if (td_random_chance(&random, 0.01f))
            velocities[i].linear = random_point(&random, 2000);
    }
}

typedef struct Level {
    td_World *world;
    td_Entity things[ROCKS + RUNNERS]; // the rocks first
} Level;

static tdi_Convex convex_of(const td_World *world, td_Entity entity) {
    const td_Transform *transform = td_get(world, entity, TD_TRANSFORM);
    return tdi_convex_placed(tdi_plain_convex(td_get(world, entity, TD_COLLIDER)), transform->position,
                             tdi_axis_of(transform->angle));
}

// To the things before it.
static float least_gap(const Level *level, int place) {
    const tdi_Convex own = convex_of(level->world, level->things[place]);
    float least = 1;
    for (int i = 0; i < place; i++) {
        const tdi_Convex other = convex_of(level->world, level->things[i]);
        if (tdi_bounds_overlap(tdi_convex_bounds(&own, 0.1f), tdi_convex_bounds(&other, 0)))
            least = td_minf(least, tdi_distance(&own, &other).distance);
    }
    return least;
}

static td_World *playing_world(td_WorldOptions options) {
    td_World *world = physics_world(&options);
    assert_ok(td_system(world,
                        &(td_SystemDef){"play", play, .each = {td_write(TD_VELOCITY), td_read(TD_FOOTING)}}));
    return world;
}

// Its walls have no thickness. In a lively one, some rocks are kinematic and some dynamic.
static Level make_level(td_WorldOptions options, bool lively) {
    const td_Vec2 walls[] = {{-HALF, -HALF}, {HALF, -HALF}, {HALF, HALF}, {-HALF, HALF}};
    Level level = {playing_world(options)};
    td_World *world = level.world;
    td_Random random = td_random_stream(options.seed);
    spawn_outline(world, TD_COLLIDER_LOOP, walls, TD_COUNT(walls));
    for (int i = 0; i < ROCKS; i++) {
        td_Collider rock = random_collider(&random, 0.9f);
        rock.size.y *= i % 2 ? 0.02f : 1;
        const td_Vec2 position = random_point(&random, HALF - 1);
        level.things[i] = spawn_static(world, rock, position, i % 3 ? td_random_range(&random, -2, 2) : 0);
        if (lively && i % 5 == 0)
            set_going(world, level.things[i], random_point(&random, 1), 0.5f);
        if (lively && i % 5 == 1)
            assert_ok(td_add(world, level.things[i], TD_VELOCITY, NULL));
    }
    for (int i = ROCKS; i < ROCKS + RUNNERS; i++) {
        level.things[i] = spawn_walker(world, i % SHAPE_COUNT, td_vec2(0, 0));
        mover_of(world, level.things[i])->up.y = i % 8 ? 1 : 0;
        do
            ((td_Transform *)td_get_mut(world, level.things[i], TD_TRANSFORM))->position =
                random_point(&random, HALF - 1.7f);
        while (least_gap(&level, i) < 0.01f);
    }
    return level;
}

// None may tremble, creep, or hang in the air.
static void assert_all_come_to_rest(const Level *level, int seed) {
    td_Vec2 before[RUNNERS];
    run_ticks(level->world, 400);
    for (int i = 0; i < RUNNERS; i++)
        before[i] = position_of(level->world, level->things[ROCKS + i]);
    run_ticks(level->world, 3);
    for (int i = 0; i < RUNNERS; i++) {
        const td_Footing footing = footing_of(level->world, level->things[ROCKS + i]);
        const float moved = td_vec2_distance(footing.position, before[i]);
        if (moved > 0 || footing.air_time > 0)
            fail_msg("seed %d: runner %d moved by %g, and is %g s in the air", seed, ROCKS + i, (double)moved,
                     (double)footing.air_time);
    }
}

static uint64_t seed_count(void) {
    return (uint64_t)fuzz_rounds(IS_SLOW ? 1 : 2);
}

TEST(none_ever_enters_a_rock_a_wall_or_another) {
    td_WorldOptions options = td_world_defaults();
    for (options.seed = 1; options.seed <= seed_count(); options.seed++) {
        const Level level = make_level(options, false);
        int standing = 0;
        for (int tick = 0; tick < PLAYED; tick++) {
            run_ticks(level.world, 1);
            for (int i = ROCKS; i < ROCKS + RUNNERS; i++) {
                const tdi_Convex shape = convex_of(level.world, level.things[i]);
                const tdi_Bounds bounds = tdi_convex_bounds(&shape, 0);
                const float inside =
                    HALF - td_maxf(td_maxf(bounds.max.x, bounds.max.y), -td_minf(bounds.min.x, bounds.min.y));
                const float gap = td_minf(least_gap(&level, i), inside);
                const td_Footing footing = footing_of(level.world, level.things[i]);
                if (!(gap > -1e-4f) || footing.crushed)
                    fail_msg("seed %d, tick %d: runner %d has a gap of %g", (int)options.seed, tick, i,
                             (double)gap);
                standing += footing.ground != 0;
            }
        }
        assert_true(standing > PLAYED * RUNNERS / 10);
        assert_all_come_to_rest(&level, (int)options.seed);
        td_world_destroy(level.world);
    }
}

// To the solid cells about it, in a grid that starts at <-HALF, -HALF>.
static float gap_to_tiles(const uint8_t *cells, tdi_Convex shape) {
    static const td_Vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const int lacks[] = {[TD_TILE_SOLID] = -1,
                                [TD_TILE_BOTTOM_LEFT] = 2,
                                [TD_TILE_BOTTOM_RIGHT] = 3,
                                [TD_TILE_TOP_LEFT] = 1,
                                [TD_TILE_TOP_RIGHT] = 0};
    const tdi_Bounds bounds = tdi_convex_bounds(&shape, 0.1f);
    assert_true(td_minf(bounds.min.x, bounds.min.y) > -HALF && td_maxf(bounds.max.x, bounds.max.y) < HALF);
    float least = 1;
    for (int y = (int)(bounds.min.y + HALF); y <= (int)(bounds.max.y + HALF); y++) {
        for (int x = (int)(bounds.min.x + HALF); x <= (int)(bounds.max.x + HALF); x++) {
            const uint8_t tile = cells[y * 2 * HALF + x];
            if (tile == TD_TILE_EMPTY || tile == TD_TILE_ONE_WAY)
                continue;
            tdi_Hull hull = {0};
            for (int i = 0; i < 4; i++)
                if (i != lacks[tile])
                    hull.vertices[hull.count++] = corners[i];
            const tdi_Convex cell = {{x - HALF, y - HALF}, {1, 0}, .kind = TDI_POLYGON, .hull = &hull};
            least = td_minf(least, tdi_distance(&shape, &cell).distance);
        }
    }
    return least;
}

static const uint8_t *spawn_cave(td_World *world, td_Random *random) {
    const td_Entity map = spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2(-HALF, -HALF), 0);
    assert_ok(td_add(world, map, TD_TILES, NULL));
    td_Grid *grid = &((td_Tiles *)td_get_mut(world, map, TD_TILES))->cells;
    assert_ok(td_grid_resize(world, grid, 2 * HALF, 2 * HALF));
    uint8_t *cells = grid->cells;
    for (int i = 0; i < grid->count; i++) {
        const bool rim = (i + 1) % (2 * HALF) < 2 || i < 2 * HALF || i >= grid->count - 2 * HALF;
        if (rim || td_random_chance(random, 0.3f))
            cells[i] = rim ? TD_TILE_SOLID : (uint8_t)td_random_int(random, TD_TILE_SOLID, TD_TILE_TOP_RIGHT);
    }
    return cells;
}

TEST(none_ever_enters_a_tile) {
    td_WorldOptions options = td_world_defaults();
    for (options.seed = 1; options.seed <= seed_count(); options.seed++) {
        Level level = {playing_world(options)};
        td_World *world = level.world;
        td_Random random = td_random_stream(options.seed);
        const uint8_t *cells = spawn_cave(world, &random);
        for (td_Entity *runner = level.things + ROCKS; runner < level.things + ROCKS + RUNNERS; runner++) {
            *runner = spawn_walker(world, td_random_int(&random, 0, SHAPE_COUNT - 1), td_vec2(0, 0));
            td_Collider *collider = td_get_mut(world, *runner, TD_COLLIDER);
            collider->layer = 2;
            collider->mask = 1;
            do
                ((td_Transform *)td_get_mut(world, *runner, TD_TRANSFORM))->position =
                    random_point(&random, HALF - 2);
            while (gap_to_tiles(cells, convex_of(world, *runner)) < 0.01f);
        }
        for (int tick = 0; tick < PLAYED; tick++) {
            run_ticks(world, 1);
            for (int i = ROCKS; i < ROCKS + RUNNERS; i++) {
                const float gap = gap_to_tiles(cells, convex_of(world, level.things[i]));
                if (!(gap > 0) || footing_of(world, level.things[i]).crushed)
                    fail_msg("seed %d, tick %d: runner %d has a gap of %g", (int)options.seed, tick, i,
                             (double)gap);
            }
        }
        assert_all_come_to_rest(&level, (int)options.seed);
        td_world_destroy(world);
    }
}

TEST(threads_restores_and_loads_change_nothing) {
    td_WorldOptions options = td_world_defaults();
    options.seed = 5;
    td_World *plain = make_level(options, true).world, *loaded = playing_world(options);
    options.jobs = td_jobs_create(3);
    td_World *shared = make_level(options, true).world;
    for (int round = 0; round < 8; round++) {
        size_t size;
        void *save = td_world_save(plain, td_system_allocator(), &size);
        assert_ok(save && td_world_load(loaded, save, size));
        td_release(td_system_allocator(), save, size, 1);
        td_Snapshot *snapshot = td_snapshot_create(shared);
        run_ticks(shared, 7);
        assert_ok(td_world_restore(shared, snapshot));
        td_snapshot_destroy(snapshot);
        run_ticks(plain, 20);
        run_ticks(loaded, 20);
        run_ticks(shared, 20);
        assert_int_equal(td_world_hash(shared), td_world_hash(plain));
        assert_int_equal(td_world_hash(loaded), td_world_hash(plain));
    }
    td_world_destroy(plain);
    td_world_destroy(loaded);
    td_world_destroy(shared);
    td_jobs_destroy(options.jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(none_ever_enters_a_rock_a_wall_or_another),
        cmocka_unit_test(none_ever_enters_a_tile),
        cmocka_unit_test(threads_restores_and_loads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
