// Spatial queries against a brute-force search.
#include "world/kit.h"

#include "tandem/near.h"
#include "tandem/past.h"
#include "tandem/sort.h"

#include <math.h>
#include <stdatomic.h>

#define MOST 700

typedef struct Candidate {
    double distance2;
    td_Entity entity;
} Candidate;

static int compare_candidates(const void *a, const void *b, void *user) {
    (void)user;
    const Candidate *x = a, *y = b;
    if (x->distance2 != y->distance2)
        return x->distance2 < y->distance2 ? -1 : 1;
    return x->entity < y->entity ? -1 : 1;
}

// Parents here are neither turned nor scaled.
static td_Vec2 position_of(const td_World *world, td_Entity entity) {
    td_Vec2 position = ((const td_Transform *)td_get(world, entity, TD_TRANSFORM))->position;
    const td_Parent *parent = td_get(world, entity, TD_PARENT);
    return parent ? td_vec2_add(position_of(world, parent->entity), position) : position;
}

static bool agrees(const td_World *world, td_Vec2 point, float radius, td_Type component) {
    Candidate expected[2 * MOST];
    td_Entity found[2 * MOST];
    int count = 0;
    td_Query query = {{td_with(TD_TRANSFORM), component ? td_with(component) : (td_Term){0}}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        for (int i = 0; i < batch.count; i++) {
            td_Vec2 at = position_of(world, batch.entities[i]);
            double dx = (double)at.x - point.x, dy = (double)at.y - point.y, distance2 = dx * dx + dy * dy;
            if (isfinite(distance2) && distance2 <= (double)radius * radius)
                expected[count++] = (Candidate){distance2, batch.entities[i]};
        }
    }
    td_sort(expected, count, sizeof *expected, compare_candidates, NULL);
    bool same = td_near(world, point, radius, component, found, TD_COUNT(found)) == count;
    for (int i = 0; same && i < count; i++)
        same = found[i] == expected[i].entity;
    td_Entity first = count ? expected[0].entity : 0, second = count > 1 ? expected[1].entity : 0;
    return same && td_nearest(world, point, radius, component, 0) == first &&
           td_nearest(world, point, radius, component, first) == second;
}

typedef enum Layout {
    SCATTERED,
    LATTICE, // with ties, and points exactly on the circle
    CROWDS,
    LINE,
    ALL_SCALES,
    ONE_SPOT,
    LAYOUT_COUNT,
} Layout;

static td_Vec2 random_point(td_Random *random, Layout layout) {
    float x = (float)td_random_double(random) * 20 - 10;
    float y = (float)td_random_double(random) * 20 - 10;
    switch (layout) {
    case LATTICE:
        return td_vec2(floorf(x), floorf(y));
    case CROWDS:
        return td_vec2(x + (float)td_random_int(random, -1, 1) * 1e5F, y);
    case LINE:
        return td_vec2(3, y);
    case ALL_SCALES:
        return td_vec2_scale(td_vec2(x, y), ldexpf(1, td_random_int(random, -140, 120)));
    case ONE_SPOT:
        return td_vec2(2, -2);
    default:
        return td_vec2(x, y);
    }
}

static float random_radius(td_Random *random) {
    static const float radii[] = {0, 0.3F, 1, 1, 2, 5, 1e5F, INFINITY};
    return radii[td_random_int(random, 0, TD_COUNT(radii) - 1)];
}

static void populate(td_World *world, td_Random *random, Layout layout, int count) {
    td_Entity parent = 0;
    for (int i = 0; i < count; i++) {
        td_Entity entity = td_spawn(world, i % 3 ? MONSTER : 0);
        td_Transform transform = td_transform_at(random_point(random, layout));
        assert_ok(td_add(world, entity, TD_TRANSFORM, &transform));
        assert_ok(i % 2 || td_add(world, entity, ENEMY, NULL));
        if (i % 10 == 1) // no enemy is a child
            assert_ok(td_set_parent(world, entity, parent));
        if (i % 10 == 0)
            parent = entity;
    }
    assert_ok(td_add(world, td_spawn(world, MONSTER), ENEMY, NULL)); // is nowhere
}

TEST(the_past_and_the_world_agree_with_brute_force) {
    const char *seeds = getenv("TANDEM_NEAR_SEEDS");
    for (int seed = 0; seed < (seeds ? strtol(seeds, NULL, 10) : 30); seed++) {
        td_Random random = td_random_stream(seed);
        Layout layout = (Layout)(seed % LAYOUT_COUNT);
        td_World *world = kit_world(NULL);
        td_Past *past = td_past_create(world);
        assert_ok(td_past_watch(past, TD_TRANSFORM));
        td_Transform lost = td_transform_at(td_vec2(seed % 2 ? NAN : INFINITY, 0));
        assert_ok(td_add(world, td_spawn(world, MONSTER), TD_TRANSFORM, &lost));
        for (int round = 0; round < 3; round++) {
            populate(world, &random, layout, round ? td_random_int(&random, 1, MOST / 2) : seed % 4);
            assert_ok(td_past_publish(past));
            for (int i = 0; i < 90; i++) {
                td_Vec2 point = random_point(&random, i % 4 ? layout : CROWDS);
                td_Type component = (td_Type[]){0, ENEMY, HEALTH}[i % 3];
                if (!agrees(i % 20 ? td_past_latest(past) : world, point, random_radius(&random), component))
                    fail_msg("seed %d, round %d, search %d", seed, round, i);
            }
        }
        td_past_destroy(past);
        td_world_destroy(world);
    }
}

static atomic_int searches;

static void ask_around(const td_World *world, td_Entity asker) {
    td_Random random = td_random_for(world, asker);
    td_Vec2 point = random_point(&random, SCATTERED);
    if (!agrees(world, point, 2, ENEMY) || !agrees(world, point, 1, 0))
        td_fail((td_World *)world, "the search differs from brute force");
    searches++;
}

SYSTEM(ask) {
    for (int i = 0; i < batch->count; i++)
        ask_around(world, batch->entities[i]);
}

SYSTEM(wander_and_ask) {
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    for (int i = 0; i < batch->count; i++) {
        td_Random random = td_random_for(world, batch->entities[i]);
        transforms[i].position = random_point(&random, SCATTERED);
        ask_around(world, batch->entities[i]);
    }
}

static void ask_often(const td_World *world) {
    for (int i = 0; i < 24; i++)
        ask_around(world, i);
}

static bool ask_first(const td_World *world, void *user) {
    (void)user;
    ask_often(world);
    return true;
}

// Each change is made when a grid may exist, the last through a pointer from before it was built.
SYSTEM(meddle) {
    td_Vec2 spot = {100 + (float)td_tick(world), 0};
    ask_often(world);
    if (batch->user) {
        td_despawn(world, td_nearest(world, td_vec2(0, 0), INFINITY, ENEMY, 0));
        ask_often(world);
        td_Entity spawned = td_spawn(world, *(td_Prefab *)batch->user);
        if (td_nearest(world, td_vec2(0, 0), 0, ENEMY, 0) != spawned)
            td_fail(world, "it misses what it has spawned");
    }
    td_Entity moved = td_nearest(world, td_vec2(0, 0), INFINITY, ENEMY, 0);
    td_Transform *transform = td_get_mut(world, moved, TD_TRANSFORM);
    ask_often(world);
    transform->position = td_vec2(spot.x, batch->user ? 50 : 0);
    if (td_nearest(world, transform->position, 0, ENEMY, 0) != moved)
        td_fail(world, "it misses what it has moved");
}

static void check_systems(td_World *world) {
    td_Random random = td_random_stream(1);
    populate(world, &random, SCATTERED, 120);
    td_Prefab enemy = td_prefab(world, "Enemy", (td_Value[]){{ENEMY}, {TD_TRANSFORM}, {0}});
    add_system(world, "ask", ask, .each = {td_with(HEALTH)}, .reads = {TD_TRANSFORM, TD_PARENT},
               .batch_rows = 4);
    add_system(world, "wander", wander_and_ask, .each = {td_write(TD_TRANSFORM), td_with(HEALTH)},
               .reads = {TD_TRANSFORM, TD_PARENT}, .batch_rows = 4, .when = ask_first);
    add_system(world, "ask_again", ask, .each = {td_with(ENEMY)}, .reads = {TD_TRANSFORM, TD_PARENT});
    add_system(world, "once", meddle, .reads = {TD_PARENT}, .writes = {TD_TRANSFORM});
    add_system(world, "alone", meddle, &enemy);
    add_system(world, "substeps", wander_and_ask, .each = {td_write(TD_TRANSFORM), td_with(ENEMY)},
               .reads = {TD_TRANSFORM, TD_PARENT}, .substeps = 2);
    td_Snapshot *snapshot = td_snapshot_create(world);
    searches = 0;
    step(world, 2);
    assert_ok(td_world_restore(world, snapshot));
    step(world, 1);
    assert_true(searches > 1000);
    td_snapshot_destroy(snapshot);
}

TEST(every_kind_of_system_finds_what_it_would_read) {
    on_every_schedule(check_systems);
}

TEST(a_child_is_where_its_parent_has_just_put_it) {
    td_World *world = kit_world(NULL);
    td_Entity parent = td_spawn(world, 0), child = td_spawn(world, MONSTER), found[1];
    assert_ok(td_add(world, parent, TD_TRANSFORM, NULL) && td_set_parent(world, child, parent));
    assert_ok(td_add(world, child, TD_TRANSFORM, &(td_Transform){{1, 0}, 0, {1, 1}}));
    *(td_Transform *)td_get_mut(world, parent, TD_TRANSFORM) = (td_Transform){{5, 5}, TD_PIF / 2, {2, 2}};
    assert_int_equal(td_nearest(world, td_vec2(5, 7), 0.001F, HEALTH, 0), child);
    assert_int_equal(td_near(world, td_vec2(5, 7), 3, 0, found, 1), 2);
    assert_int_equal(found[0], child);
    assert_int_equal(td_near(world, td_vec2(5, 7), 3, 0, NULL, 0), 2);
    td_world_destroy(world);
}

TEST(misuse_is_refused) {
    td_World *world = kit_world(NULL);
    td_Past *past = td_past_create(world);
    td_Vec2 origin = {0, 0};
    assert_refused(td_nearest(world, origin, -1, 0, 0), "td_nearest: the radius is -1; expected 0 or more");
    assert_refused(td_nearest(world, origin, NAN, 0, 0), "the radius is nan");
    assert_refused(td_nearest(world, td_vec2(0, INFINITY), 1, 0, 0), "the point is <0, inf>");
    assert_refused(td_nearest(world, origin, 1, SCORE, 0), "Score is a singleton; expected a component");
    assert_refused(td_near(world, origin, 1, 0, NULL, 3) >= 0, "`entities` is null");
    assert_refused(td_nearest(td_past_latest(past), origin, 1, 0, 0), "the past does not hold td.Transform");
    td_spawn(world, MONSTER);
    add_system(world, "ask", ask, .each = {td_with(HEALTH)});
    assert_tick_fails(world, "it reads td.Transform, which it has not declared");
    td_past_destroy(past);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_past_and_the_world_agree_with_brute_force),
        cmocka_unit_test(every_kind_of_system_finds_what_it_would_read),
        cmocka_unit_test(a_child_is_where_its_parent_has_just_put_it),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
