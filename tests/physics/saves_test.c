// What physics keeps hidden in the world, through saves, reloads and comparisons.
#include "sim/physics/state.h"
#include "sim/store/compare.h"
#include "sim/store/saved.h"
#include "sim/types/encode.h"
#include "sim/world/world.h"
#include "tandem/joints.h"
#include "tandem/snapshot.h"
#include "walkers.h"

#include <stdlib.h>

typedef struct Yard {
    td_World *world;
    td_Entity sleeper, hanging, ball;
    int begins, ends, warnings;
    uint8_t *save;
    size_t size;
} Yard;

static void count(td_World *world, const td_Batch *batch) {
    (void)world;
    ++*(int *)batch->user;
}

static void note_warning(td_LogLevel level, const char *message, void *user) {
    (void)level, (void)message;
    ++*(int *)user;
}

static td_World *counting_world(Yard *yard) {
    td_World *world = physics_world(NULL);
    assert_ok(td_system(world, &(td_SystemDef){"begins", count, &yard->begins, .stage = TD_POST_UPDATE,
                                               .on = TD_CONTACT_BEGIN}));
    assert_ok(td_system(
        world, &(td_SystemDef){"ends", count, &yard->ends, .stage = TD_POST_UPDATE, .on = TD_CONTACT_END}));
    return world;
}

// A stack that sleeps, a body asleep in mid-air, a rolling ball that reports, a pendulum and a mover; saved.
static int make_yard(void **state) {
    Yard *yard = *state = calloc(1, sizeof *yard);
    td_World *world = yard->world = counting_world(yard);
    spawn_block(world, -50, -1, 50, 0);
    for (int i = 0; i < 3; i++)
        yard->sleeper = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(-5, 0.5f + i), td_vec2(0, 0));
    yard->hanging = spawn_dynamic(world, td_collider_box(1, 1), td_vec2(-9, 5), td_vec2(0, 0));
    assert_ok(td_add(world, yard->hanging, TD_BODY, &(td_Body){.gravity_scale = 1, .start_asleep = true}));
    yard->ball = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0.5f), td_vec2(2, 0));
    assert_ok(td_add(world, yard->ball, TD_REPORT_CONTACTS, NULL));
    td_Joint pivot = td_joint(TD_JOINT_REVOLUTE, 0,
                              spawn_dynamic(world, td_collider_box(1, 1), td_vec2(3, 9), td_vec2(0, 0)));
    assert_ok(td_joint_at(world, &pivot, td_vec2(0, 9), td_vec2(0, 9)));
    assert_ok(td_add(world, td_spawn(world, 0), TD_JOINT, &pivot));
    steer(world, spawn_walker(world, 0, td_vec2(-20, 0)))->x = 1;
    run_ticks(world, 90);
    assert_true(td_body_asleep(world, yard->sleeper) && td_body_asleep(world, yard->hanging));
    assert_int_equal(yard->begins, 2);
    yard->save = td_world_save(world, td_system_allocator(), &yard->size);
    td_log_redirect(TD_LOG_WARNING, note_warning, &yard->warnings);
    return 0;
}

static int end_yard(void **state) {
    Yard *yard = *state;
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    td_release(td_system_allocator(), yard->save, yard->size, 1);
    td_world_destroy(yard->world);
    free(yard);
    return 0;
}

static void seal(uint8_t *save, size_t size) {
    const uint64_t checksum = tdi_hash_bytes(save, size - sizeof checksum);
    memcpy(save + size - sizeof checksum, &checksum, sizeof checksum);
}

static void a_load_or_a_reload_goes_on_bit_for_bit(void **state) {
    Yard *yard = *state;
    td_World *loaded = counting_world(yard), *reloaded = counting_world(yard);
    assert_ok(td_component(reloaded, &(td_TypeDef){"New"}));
    td_Snapshot *snapshot = td_snapshot_create(yard->world);
    assert_ok(td_world_load(loaded, yard->save, yard->size) && td_world_restore(reloaded, snapshot));
    td_snapshot_destroy(snapshot);
    td_World *worlds[] = {yard->world, loaded, reloaded};
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < TD_COUNT(worlds); i++) {
            assert_int_equal(td_body_asleep(worlds[i], yard->sleeper), round < 2);
            if (round == 1)
                assert_ok(td_body_push(worlds[i], yard->sleeper, td_vec2(3, 0), td_vec2(-5, 3)));
            run_ticks(worlds[i], 20);
            assert_int_equal(td_world_hash(worlds[i]), td_world_hash(yard->world));
        }
    }
    assert_int_equal(yard->warnings, 0);
    td_world_destroy(loaded);
    td_world_destroy(reloaded);
}

static void under_other_rules_all_wakes_but_contacts_do_not_begin_again(void **state) {
    Yard *yard = *state;
    td_World *world = yard->world;
    yard->save[offsetof(SaveHeader, rules_version)]++;
    seal(yard->save, yard->size);
    assert_ok(td_world_load(world, yard->save, yard->size));
    const tdi_KeptContacts *kept = tdi_store_singleton(world->store, world->foundation->physics.contacts);
    assert_int_equal(kept->contacts.count, 0);
    assert_false(td_body_asleep(world, yard->sleeper));
    run_ticks(world, 120);
    assert_true(td_body_asleep(world, yard->sleeper));
    assert_close(position_of(world, yard->sleeper).y, 2.5, 0.02);
    assert_close(position_of(world, yard->hanging).y, 0.5, 0.02);
    assert_true(yard->begins == 2 && yard->ends == 0 && yard->warnings == 0);
    steer(world, yard->ball)->y = 5;
    run_ticks(world, 10);
    assert_int_equal(yard->ends, 2);
}

static void a_difference_in_hidden_state_is_named(void **state) {
    Yard *yard = *state;
    td_World *world = yard->world;
    ((tdi_BodyState *)tdi_store_get_mut(world->store, yard->ball, world->foundation->physics.body_state->id))
        ->rest_time = 0.25f;
    tdi_Difference difference;
    size_t size;
    void *changed = td_world_save(world, td_system_allocator(), &size);
    assert_int_equal(tdi_world_compare(world, (tdi_State){.bytes = yard->save, .size = yard->size},
                                       (tdi_State){.bytes = changed, .size = size}, &difference, 1),
                     1);
    assert_int_equal(difference.entity, yard->ball);
    assert_string_equal(difference.type, "td.physics.body");
    assert_string_equal(difference.field, "rest_time");
    td_release(td_system_allocator(), changed, size, 1);
}

// With the checksum mended, each is refused, or gives a world whose ticks run or fail.
static void damage_is_no_crash(void **state) {
    Yard *yard = *state;
    uint8_t *copy = malloc(yard->size);
    td_Random random = td_random_stream(1);
    int ran = 0;
    for (int round = fuzz_rounds(400); round > 0; round--) {
        memcpy(copy, yard->save, yard->size);
        for (int flips = td_random_int(&random, 1, 2); flips > 0; flips--) {
            const int place = td_random_int(&random, sizeof(SaveHeader), (int)yard->size - 9);
            copy[place] ^= td_random_chance(&random, 0.3f) ? 0xff : 1 << td_random_int(&random, 0, 7);
        }
        seal(copy, yard->size);
        if (!td_world_load(yard->world, copy, yard->size))
            continue;
        ran += td_world_step(yard->world);
        td_body_wake(yard->world, yard->sleeper);
        td_world_step(yard->world);
    }
    assert_true(ran > 0);
    free(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_load_or_a_reload_goes_on_bit_for_bit, make_yard, end_yard),
        cmocka_unit_test_setup_teardown(under_other_rules_all_wakes_but_contacts_do_not_begin_again,
                                        make_yard, end_yard),
        cmocka_unit_test_setup_teardown(a_difference_in_hidden_state_is_named, make_yard, end_yard),
        cmocka_unit_test_setup_teardown(damage_is_no_crash, make_yard, end_yard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
