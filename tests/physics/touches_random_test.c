// Begins and ends under random edits. A twin with threads, which is often loaded anew, must hear the same.
#include "hearing.h"

#include "tandem/snapshot.h"

enum {
    SLOTS = 24,
    MOST_ENTITIES = 128,
};

typedef enum Kind {
    STATIC,
    DYNAMIC,
    KINEMATIC
} Kind;

// What the game knows. The colliders are circles, so that it can tell for itself what overlaps.
typedef struct Game {
    td_Entity entities[MOST_ENTITIES];
    int count, slots[SLOTS]; // which of them are in play
    bool open[MOST_ENTITIES][MOST_ENTITIES];
} Game;

typedef struct Seen {
    td_Vec2 position;
    td_Collider collider;
    Kind kind;
    bool on, sensor, reports, untouched;
} Seen;

static Heard heard, twin_heard;

static void toggle(td_World *world, td_Entity entity, td_Type type) {
    assert_ok(td_has(world, entity, type) ? td_remove(world, entity, type)
                                          : td_add(world, entity, type, NULL));
    if (type != TD_VELOCITY)
        return;
    const td_Body damped = {.linear_damping = 8, .angular_damping = 8, .start_asleep = entity % 3 == 0};
    assert_ok(td_has(world, entity, type) ? td_add(world, entity, TD_BODY, &damped)
                                          : td_remove(world, entity, TD_BODY));
}

static void spawn(td_World *world, Game *game, int slot, td_Random *random) {
    const td_Collider circle = td_collider_circle(td_random_range(random, 0.3f, 0.9f));
    const td_Entity entity = spawn_static(world, circle, random_point(random, 4), 0);
    const td_Type tags[] = {TD_SENSOR, TD_REPORT_CONTACTS, TD_KINEMATIC};
    for (int i = 0; i < 3; i++)
        if (td_random_chance(random, 0.35f))
            tagged(world, entity, tags[i]);
    if (td_random_chance(random, 0.7f))
        toggle(world, entity, TD_VELOCITY);
    game->slots[slot] = game->count;
    game->entities[game->count++] = entity;
}

static void edit(td_World *world, Game *game, td_Random *random) {
    static const td_Type toggled[] = {TD_PHYSICS_OFF, TD_SENSOR, TD_REPORT_CONTACTS, TD_VELOCITY,
                                      TD_KINEMATIC};
    const int slot = td_random_int(random, 0, SLOTS - 1), choice = td_random_int(random, 0, 10);
    const td_Entity entity = game->entities[game->slots[slot]];
    if (choice < 5) {
        toggle(world, entity, toggled[choice]);
    } else if (choice == 5 && game->count < MOST_ENTITIES) {
        assert_ok(td_despawn(world, entity));
        spawn(world, game, slot, random);
    } else if (choice == 6) {
        ((td_Collider *)td_get_mut(world, entity, TD_COLLIDER))->mask ^= 1;
    } else if (choice == 7) {
        ((td_Collider *)td_get_mut(world, entity, TD_COLLIDER))->radius = td_random_range(random, 0.3f, 0.9f);
    } else if (choice == 8) {
        assert_ok(!td_has(world, entity, TD_VELOCITY) ||
                  td_body_push(world, entity, random_point(random, 5), position_of(world, entity)));
    } else {
        ((td_Transform *)td_get_mut(world, entity, TD_TRANSFORM))->position = random_point(random, 4);
    }
}

// A body that starts asleep has no solid contacts until it is awake.
static bool may_be_untouched(const td_World *world, td_Entity entity) {
    const td_Body *body = td_get(world, entity, TD_BODY);
    return body && body->start_asleep;
}

static Seen look_at(const td_World *world, td_Entity entity) {
    if (!td_alive(world, entity))
        return (Seen){0};
    const td_Collider *collider = td_get(world, entity, TD_COLLIDER);
    const Kind moving = td_has(world, entity, TD_KINEMATIC) ? KINEMATIC : DYNAMIC;
    return (Seen){position_of(world, entity),
                  *collider,
                  td_has(world, entity, TD_VELOCITY) ? moving : STATIC,
                  !td_has(world, entity, TD_PHYSICS_OFF) && collider->mask & 1,
                  td_has(world, entity, TD_SENSOR),
                  td_has(world, entity, TD_REPORT_CONTACTS),
                  may_be_untouched(world, entity)};
}

static bool is_reported(const Seen *a, const Seen *b) {
    if (!a->on || !b->on)
        return false;
    if (a->sensor || b->sensor)
        return a->kind != STATIC || b->kind != STATIC || (a->sensor && b->sensor);
    return (a->reports || b->reports) && (a->kind == DYNAMIC || b->kind == DYNAMIC);
}

static int number_of(const Game *game, td_Entity entity) {
    int number = 0;
    while (game->entities[number] != entity)
        assert_true(++number < game->count);
    return number;
}

static void take_in(Game *game) {
    for (const Report *report = heard.reports; report < heard.reports + heard.count; report++) {
        bool *open = &game->open[number_of(game, report->target)][number_of(game, report->hit.other)];
        assert_int_equal(*open, report->type == TD_CONTACT_END);
        *open = !*open;
    }
}

// Gives the number of contacts.
static int check_against_geometry(const td_World *world, const Game *game, const Seen *seen, int seed) {
    int count = 0;
    for (int slot = 0; slot < SLOTS; slot++)
        for (int i = game->slots[slot], k = 0; k < game->count; k++) {
            const Seen *a = &seen[i], *b = &seen[k];
            const bool open = game->open[i][k];
            count += open;
            if (i == k || !is_reported(a, b)) {
                assert_false(open);
                continue;
            }
            const float gap =
                td_vec2_distance(a->position, b->position) - a->collider.radius - b->collider.radius;
            const float travel = td_vec2_distance(a->position, position_of(world, game->entities[i])) +
                                 td_vec2_distance(b->position, position_of(world, game->entities[k]));
            assert_int_equal(open, game->open[k][i]);
            const bool excused = !a->sensor && !b->sensor && (a->untouched || b->untouched);
            if (open ? gap > 0.03f + travel : gap < -0.01f && !excused)
                fail_msg("seed %d: kinds %d and %d, sensors %d and %d, are %g apart, but contact is %d", seed,
                         a->kind, b->kind, a->sensor, b->sensor, gap, open);
        }
    return count;
}

static td_World *load_twin(const td_World *world, const td_WorldOptions *options) {
    td_World *twin = hearing_world(&twin_heard, options);
    size_t size;
    void *bytes = td_world_save(world, td_system_allocator(), &size);
    assert_ok(bytes && td_world_load(twin, bytes, size));
    td_release(td_system_allocator(), bytes, size, 1);
    return twin;
}

static void step_both(td_World *world, td_World *twin) {
    heard.count = twin_heard.count = 0;
    run_ticks(world, 1);
    if (!twin)
        return;
    run_ticks(twin, 1);
    assert_int_equal(td_world_hash(world), td_world_hash(twin));
    assert_int_equal(heard.count, twin_heard.count);
    for (int i = 0; i < heard.count; i++) {
        assert_int_equal(heard.reports[i].target, twin_heard.reports[i].target);
        assert_memory_equal(&heard.reports[i].hit, &twin_heard.reports[i].hit, sizeof(td_Hit));
    }
}

static int play(int seed, td_Jobs *jobs) {
    static Game game, kept;
    td_Random random = td_random_stream(seed);
    td_WorldOptions options = td_world_defaults();
    options.jobs = jobs;
    options.split_seed = seed + 1;
    td_World *world = hearing_world(&heard, NULL);
    game = (Game){0};
    for (int slot = 0; slot < SLOTS; slot++)
        spawn(world, &game, slot, &random);
    td_Snapshot *snapshot = td_snapshot_create(world);
    kept = game;
    int contacts = 0;
    for (int tick = 0; tick < 400; tick++) {
        // Quiet spells let bodies fall asleep.
        while (td_random_chance(&random, tick % 100 < 60 ? 0.03f : 0.5f))
            edit(world, &game, &random);
        if (td_random_chance(&random, 0.03f)) {
            assert_ok(td_snapshot_update(snapshot, world));
            kept = game;
        } else if (td_random_chance(&random, 0.01f)) {
            assert_ok(td_world_restore(world, snapshot));
            game = kept;
        }
        Seen seen[MOST_ENTITIES];
        for (int i = 0; i < game.count; i++)
            seen[i] = look_at(world, game.entities[i]);
        td_World *twin = td_random_chance(&random, 0.05f) ? load_twin(world, &options) : NULL;
        step_both(world, twin);
        td_world_destroy(twin);
        take_in(&game);
        contacts += check_against_geometry(world, &game, seen, seed);
    }
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
    return contacts;
}

TEST(each_begin_gets_one_end_and_the_open_contacts_are_those_that_touch) {
    td_Jobs *jobs = td_jobs_create(2);
    for (int seed = 0; seed < fuzz_rounds(IS_SLOW ? 2 : 5); seed++)
        assert_true(play(seed, jobs) > 100);
    td_jobs_destroy(jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_begin_gets_one_end_and_the_open_contacts_are_those_that_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
