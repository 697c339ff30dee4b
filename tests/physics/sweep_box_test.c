// Nothing leaves a closed box: not at any speed, not under a paddle and not under a pile.
#include "hearing.h"

#include "tandem/snapshot.h"

#define HALF 4.0f

enum {
    THIN_BOXES,
    SEGMENTS,
    LOOP,
    TILES,
    WEDGE,
    WALL_KINDS
};
enum {
    SHAPE_KINDS = 7,
    BODIES = 5
};

static Heard heard;

// Anticlockwise.
static int corners_of(int walls, td_Vec2 corners[5]) {
    const td_Vec2 square[] = {{-HALF, -HALF}, {HALF, -HALF}, {HALF, HALF}, {-HALF, HALF}, {-HALF, -HALF}};
    memcpy(corners, square, sizeof square);
    if (walls != WEDGE)
        return 4;
    corners[1] = td_vec2(4 * HALF, 0);
    corners[2] = square[3];
    corners[3] = square[0];
    return 3;
}

static void spawn_box(td_World *world, int walls, td_Vec2 centre) {
    td_Vec2 corners[5];
    const int count = corners_of(walls, corners);
    if (walls == THIN_BOXES) {
        for (int i = 0; i < 4; i++) {
            const float angle = TD_PIF / 2 * (float)i;
            const td_Vec2 place = td_vec2_add(centre, td_vec2_rotate(td_vec2(0, HALF + 0.005f), angle));
            spawn_static(world, td_collider_box(2 * HALF + 0.02f, 0.01f), place, angle);
        }
    } else if (walls == TILES) {
        uint8_t cells[100];
        for (int i = 0; i < 100; i++)
            cells[i] = i / 10 % 9 == 0 || i % 10 % 9 == 0;
        td_Entity tiles =
            spawn_static(world, td_collider(TD_COLLIDER_TILES), td_vec2_sub(centre, td_vec2(5, 5)), 0);
        assert_ok(td_add(world, tiles, TD_TILES, &(td_Tiles){{cells, 100, 0, 10, 10}}));
    } else {
        const td_Collider collider = td_collider(walls == SEGMENTS ? TD_COLLIDER_SEGMENTS : TD_COLLIDER_LOOP);
        outlined(world, spawn_static(world, collider, centre, 0), corners, count + (walls == SEGMENTS));
    }
}

static td_Entity spawn_shape(td_World *world, td_Random *random, td_Vec2 position) {
    const int kind = td_random_int(random, 0, SHAPE_KINDS - 1);
    const float size = td_random_range(random, 0.03f, 0.3f);
    const td_Collider plain[] = {td_collider_circle(size), td_collider_box(size, 2 * size),
                                 td_collider_box(4 * size, size / 4),
                                 td_collider_capsule(size / 2, 3 * size)};
    td_Collider collider = kind < 4 ? plain[kind] : kind == 6 ? plain[0] : td_collider(TD_COLLIDER_POLYGON);
    collider.restitution = td_random_chance(random, 0.7f) ? 1 : 0;
    collider.friction = td_random_chance(random, 0.5f) ? 0.6f : 0;
    const td_Entity body = spawn_dynamic(world, collider, position, td_vec2(0, 0));
    if (kind == 4)
        outlined(world, body, (td_Vec2[]){{-size, -size}, {2 * size, 0}, {-size, size}}, 3);
    if (kind == 5)
        outlined(world, body, (td_Vec2[]){{-size, -2 * size}, {2 * size, 0}, {-size, 2 * size}, {0, 0}}, 4);
    if (kind == 6) {
        const td_Entity part = spawn_static(world, plain[1], position, 0);
        assert_ok(td_set_parent(world, part, body));
        ((td_Transform *)td_get_mut(world, part, TD_TRANSFORM))->position = td_vec2(2 * size, 0);
    }
    assert_ok(td_add(world, body, TD_BODY,
                     &(td_Body){.gravity_scale = 1, .bullet = td_random_chance(random, 0.3f)}));
    return body;
}

static td_Vec2 centre_of(const td_World *world, td_Entity body) {
    td_Mass mass;
    assert_ok(td_body_mass(world, body, &mass));
    const td_Transform *transform = td_get(world, body, TD_TRANSFORM);
    return td_vec2_add(transform->position, td_vec2_rotate(mass.centre, transform->angle));
}

static void assert_inside(const td_World *world, td_Entity body, int walls, td_Vec2 centre, int seed) {
    const td_Vec2 at = td_vec2_sub(centre_of(world, body), centre);
    td_Vec2 corners[5];
    for (int i = 0, count = corners_of(walls, corners); i < count; i++)
        if (!(td_vec2_cross(td_vec2_sub(corners[i + 1], corners[i]), td_vec2_sub(at, corners[i])) > 0))
            fail_msg("seed %d: body %d has got out to <%g, %g>", seed, (int)body, at.x, at.y);
}

// Half of the time straight at a corner.
static void hurl(td_World *world, td_Entity body, td_Vec2 corner, td_Random *random) {
    const td_Vec2 direction = td_random_chance(random, 0.5f)
                                  ? td_random_direction(random)
                                  : td_vec2_normalized(td_vec2_sub(corner, position_of(world, body)));
    const float speed = td_powf(TD_MAX_SPEED, td_random_range(random, 0.2f, 0.999f));
    const float spin = td_powf(TD_MAX_SPEED, td_random_range(random, -0.5f, 0.999f));
    *(td_Velocity *)td_get_mut(world, body, TD_VELOCITY) =
        (td_Velocity){td_vec2_scale(direction, speed), spin};
}

static uint64_t play(int seed, const td_WorldOptions *options, bool restoring) {
    td_Random random = td_random_stream(seed);
    td_World *world = hearing_world(&heard, options);
    const int walls = seed % WALL_KINDS;
    const td_Vec2 centre = random_point(&random, seed % 3 ? 1 : 2000);
    td_Vec2 corners[5];
    const int corner_count = corners_of(walls, corners);
    fall_by(world, seed % 2 ? 10 : 0);
    spawn_box(world, walls, centre);
    const td_Entity paddle =
        tagged(world, spawn_dynamic(world, td_collider_box(0.5f, seed % 4 ? 3 : 9), centre, td_vec2(0, 0)),
               TD_KINEMATIC);
    const float pace = td_random_range(&random, 2, 40),
                turning = seed % 7 < 3 ? td_random_range(&random, -9, 9) : 0;
    td_Entity bodies[BODIES];
    for (int i = 0; i < BODIES; i++)
        bodies[i] = spawn_shape(world, &random, td_vec2_add(centre, td_vec2(-2, 1.2f * (float)(i - 2))));
    td_Snapshot *snapshot = restoring ? td_snapshot_create(world) : NULL;
    float way = 1;
    for (int tick = 0; tick < 200; tick++) {
        // The paddle goes right into the walls.
        if ((position_of(world, paddle).x - centre.x) * way > HALF)
            way = -way;
        *(td_Velocity *)td_get_mut(world, paddle, TD_VELOCITY) = (td_Velocity){{way * pace, 0}, turning};
        for (int i = 0; i < BODIES; i++)
            if (td_random_chance(&random, 0.03f))
                hurl(world, bodies[i],
                     td_vec2_add(centre, corners[td_random_int(&random, 0, corner_count - 1)]), &random);
        if (restoring && tick % 10 == 0) {
            assert_ok(td_snapshot_update(snapshot, world));
            run_ticks(world, 2);
            assert_ok(td_world_restore(world, snapshot));
        }
        run_ticks(world, 1);
        for (int i = 0; i < BODIES; i++)
            assert_inside(world, bodies[i], walls, centre, seed);
    }
    const uint64_t hash = td_world_hash(world);
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
    return hash;
}

TEST(fast_bodies_never_leave_a_closed_box_with_a_paddle) {
    for (int seed = 0; seed < fuzz_rounds(IS_SLOW ? 12 : 40); seed++)
        play(seed, NULL, false);
}

TEST(threads_and_restores_change_nothing) {
    td_WorldOptions options = td_world_defaults();
    options.jobs = td_jobs_create(2);
    options.split_seed = 7;
    for (int seed = 0; seed < WALL_KINDS; seed++)
        assert_int_equal(play(seed, NULL, false), play(seed, &options, true));
    td_jobs_destroy(options.jobs);
}

TEST(a_box_that_travels_and_turns_keeps_its_fast_bodies) {
    for (int seed = 0; seed < fuzz_rounds(IS_SLOW ? 10 : 30); seed++) {
        td_Random random = td_random_stream(seed);
        td_World *world = hearing_world(&heard, NULL);
        td_Vec2 corners[5];
        const int count = corners_of(LOOP, corners) + seed % 2;
        const td_Collider collider = td_collider(seed % 2 ? TD_COLLIDER_SEGMENTS : TD_COLLIDER_LOOP);
        const td_Entity box =
            outlined(world, spawn_static(world, collider, td_vec2(0, 0), 0), corners, count);
        const td_Velocity pace = {{10 * (float)(seed % 3), 0}, 0.7f * (float)(seed % 5)};
        assert_ok(td_add(world, tagged(world, box, TD_KINEMATIC), TD_VELOCITY, &pace));
        const td_Entity body = spawn_shape(world, &random, td_vec2(0, 0));
        for (int tick = 0; tick < 200; tick++) {
            if (tick % 30 == 0)
                *(td_Velocity *)td_get_mut(world, body, TD_VELOCITY) =
                    (td_Velocity){random_point(&random, 400), 10};
            run_ticks(world, 1);
            const td_Transform *frame = td_get(world, box, TD_TRANSFORM);
            const td_Vec2 at =
                td_vec2_rotate(td_vec2_sub(centre_of(world, body), frame->position), -frame->angle);
            if (!(td_absf(at.x) < HALF && td_absf(at.y) < HALF))
                fail_msg("seed %d: the body has got out to <%g, %g>", seed, at.x, at.y);
        }
        td_world_destroy(world);
    }
}

TEST(a_heavy_pile_presses_nothing_through_the_floor) {
    for (int seed = 0; seed < fuzz_rounds(50) / 10; seed++) {
        td_Random random = td_random_stream(seed);
        td_World *world = hearing_world(&heard, NULL);
        const int walls = seed % WALL_KINDS;
        fall_by(world, 100);
        spawn_box(world, walls, td_vec2(0, 0));
        td_Entity bodies[12];
        for (int i = 0; i < 9; i++)
            bodies[i] = spawn_shape(world, &random, td_vec2(-3 + 0.3f * (float)i, -2));
        for (int i = 9; i < 12; i++) {
            td_Collider weight = td_collider_box(4, 1);
            weight.density = 1e5f;
            bodies[i] = spawn_dynamic(world, weight, td_vec2(-1.9f, 1.2f * (float)(i - 9)), td_vec2(0, 0));
        }
        for (int tick = 0; tick < 120; tick++) {
            run_ticks(world, 1);
            for (int i = 0; i < 12; i++)
                assert_inside(world, bodies[i], walls, td_vec2(0, 0), seed);
        }
        td_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_bodies_never_leave_a_closed_box_with_a_paddle),
        cmocka_unit_test(threads_and_restores_change_nothing),
        cmocka_unit_test(a_box_that_travels_and_turns_keeps_its_fast_bodies),
        cmocka_unit_test(a_heavy_pile_presses_nothing_through_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
