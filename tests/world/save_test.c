#include "base/platform/file.h"
#include "sim/types/encode.h"
#include "world/kit.h"

// A busy little game that has some of every kind of state.

SYSTEM(live) {
    Health *heat = td_column_mut(batch, HEAT);
    Bag *bags = td_column_mut(batch, BAG);
    for (int i = 0; i < batch->count; i++) {
        td_Entity entity = batch->entities[i];
        td_Random random = td_random_for(world, entity);
        int roll = td_random_int(&random, 0, 19);
        if (roll == 0) {
            td_despawn(world, entity);
        } else if (roll == 1) {
            td_Entity child = td_spawn(world, MONSTER);
            td_add(world, child, TD_TRANSFORM, NULL);
            td_set_parent(world, child, entity);
        } else if (roll == 2) {
            td_send_after(world, 0.2, entity, DAMAGE, &(Damage){i});
        } else if (roll == 3) {
            td_send(world, entity, DAMAGE, NULL);
        } else if (roll < 7) {
            td_list_push(world, &bags[i].items, &heat[i].hp);
            heat[i].hp++;
        }
    }
}

SYSTEM(suffer) {
    ((Health *)td_column_mut(batch, HEAT))->hp -= ((const Damage *)batch->message)->amount;
}

SYSTEM(tally) {
    for (int i = 0; i < batch->count; i++)
        td_fold(world, 0, td_sin((uint32_t)batch->entities[i]));
}

SYSTEM(breed) {
    td_spawn(world, *(td_Prefab *)batch->user);
}

static td_World *busy_world(uint64_t seed) {
    static td_Prefab being;
    td_WorldOptions options = td_world_defaults();
    options.seed = seed;
    td_World *world = kit_world(&options);
    being = td_prefab(world, "Being", (td_Value[]){{HEAT}, {BAG}, {0}});
    add_system(world, "suffer", suffer, .on = DAMAGE, .each = {td_write(HEAT)});
    add_system(world, "tally", tally, .each = {td_changed(HEAT)}, .every = 3,
               .folds = {{TD_SUM, SCORE, "total"}});
    add_system(world, "live", live, .each = {td_write(HEAT), td_write(BAG)}, .sends = {DAMAGE});
    add_system(world, "breed", breed, &being);
    return world;
}

#define FIXTURE TANDEM_SOURCE_DIR "/tests/world/fixtures/busy-v1.tdws"

// The fixture is this game with seed 7 after 40 ticks, saved by another process on x86-64 Linux.
TEST(a_save_from_another_process_goes_on_with_the_same_hashes) {
    td_World *original = busy_world(7), *loaded = busy_world(0);
    step(original, 40);
    size_t size, fresh_size;
    void *fresh = td_world_save(original, td_system_allocator(), &fresh_size);
    char *save = tdi_file_read(FIXTURE, &size);
    assert_ok(save && fresh && td_world_load(loaded, save, size));
    assert_int_equal(fresh_size, size);
    assert_memory_equal(fresh, save, size);
    for (int tick = 0; tick < 60; tick++) {
        assert_int_equal(td_world_hash(loaded), td_world_hash(original));
        step(original, 1);
        step(loaded, 1);
    }
    free(save);
    td_release(td_system_allocator(), fresh, fresh_size, 1);
    td_world_destroy(original);
    td_world_destroy(loaded);
}

TEST(a_restored_world_repeats_its_future) {
    td_World *world = busy_world(1);
    td_Snapshot *snapshots[4];
    int taken_at[4] = {0};
    uint64_t hashes[201] = {td_world_hash(world)};
    for (int i = 0; i < 4; i++)
        snapshots[i] = td_snapshot_create(world);
    for (int tick = 1; tick <= 200; tick++) {
        step(world, 1);
        hashes[tick] = td_world_hash(world);
    }
    td_Random random = td_random_stream(3);
    for (int round = 0; round < 100; round++) {
        int from = td_random_int(&random, 0, 3);
        int to = td_random_int(&random, 1, 3);
        assert_ok(td_world_restore(world, snapshots[from]));
        assert_int_equal(td_world_hash(world), hashes[taken_at[from]]);
        step(world, td_random_int(&random, 0, (200 - taken_at[from]) / 8));
        taken_at[to] = (int)td_tick(world);
        assert_int_equal(td_world_hash(world), hashes[taken_at[to]]);
        assert_ok(td_snapshot_update(snapshots[to], world));
    }
    for (int i = 0; i < 4; i++)
        td_snapshot_destroy(snapshots[i]);
    td_world_destroy(world);
}

static td_Type declare_hero(td_World *world, bool newer) {
    const char *old_moods[] = {"calm", "sad", "angry", NULL}, *new_moods[] = {"bored", "angry", "calm", NULL};
    td_Type mood = td_enum(world, "Mood", newer ? new_moods : old_moods);
    const td_Field old_fields[] = {
        {"hp", .type = TD_I32},
        {"speed", .type = TD_F32},
        {"gone", .type = td_map_of(world, TD_TEXT, TD_TEXT)},
        {"at", .type = TD_VEC2},
        {"big", .type = TD_I64},
        {"moods", .type = td_array_of(world, mood, 3)},
        {"pet", .type = TD_ENTITY},
        {"name", .type = TD_ENTITY},
        {0},
    };
    const td_Field new_fields[] = {
        {"name", .type = TD_TEXT, .initial = "\"Ann\""},
        {"moods", .type = td_list_of(world, mood)},
        {"big", .type = TD_I8},
        {"mana", .type = TD_I32, .initial = "50"},
        {"at", .type = TD_VEC3},
        {"speed", .type = TD_U8},
        {"hp", .type = TD_F64},
        {"pet", .type = td_optional_of(world, TD_ENTITY)},
        {0},
    };
    return td_component(world, &(td_TypeDef){"Hero", 0, newer ? new_fields : old_fields});
}

TEST(a_snapshot_outlives_its_world_and_migrates_by_name) {
    td_World *world = td_world_create(NULL);
    td_Type dropped = td_component(world, &(td_TypeDef){"Dropped"}), hero = declare_hero(world, false);
    td_Entity first = td_spawn(world, 0), second = td_spawn(world, 0);
    assert_ok(td_add(world, first, hero, NULL) && td_add(world, second, hero, NULL) &&
              td_add(world, first, dropped, NULL));
    assert_ok(td_value_parse(world, hero,
                             "{hp: 7, speed: 2.6, gone: {\"a\": \"b\"}, at: <1, 2>, big: -1000, "
                             "moods: [angry, sad, calm], pet: #1.1, name: #1.1}",
                             td_get_mut(world, first, hero)));
    step(world, 3);
    td_Snapshot *snapshot = td_snapshot_create(world);
    td_world_destroy(world);

    world = kit_world(NULL);
    hero = declare_hero(world, true);
    assert_refused(td_snapshot_update(snapshot, world), "of another world");
    assert_ok(td_world_restore(world, snapshot));
    assert_string_equal(
        text_of(world, hero, td_get(world, first, hero)),
        "{name: \"Ann\", moods: [angry, bored, calm], big: -128, mana: 50, at: <1, 2, 0>, speed: 3, "
        "hp: 7, pet: #1.1}");
    td_Batch batch;
    assert_ok(td_query_next(world, &(td_Query){{td_read(hero)}}, &batch));
    assert_true(batch.count == 2 && td_tick(world) == 3);
    assert_int_equal(td_spawn(world, MONSTER), second + 1);
    td_snapshot_destroy(snapshot);
    td_world_destroy(world);
}

static void seal(uint8_t *save, size_t size) {
    memcpy(save + 8, &(uint64_t){size}, sizeof(uint64_t));
    uint64_t checksum = tdi_hash_bytes(save, size - sizeof checksum);
    memcpy(save + size - sizeof checksum, &checksum, sizeof checksum);
}

TEST(damaged_saves_are_refused_and_change_nothing) {
    td_World *world = busy_world(2);
    step(world, 25);
    size_t size;
    uint8_t *save = td_world_save(world, td_system_allocator(), &size), *copy = malloc(size);
    assert_ok(save && copy);
    uint64_t hash = td_world_hash(world);
    assert_refused(td_world_load(world, "hello, this is no save", 22), "not a saved Tandem world");
    assert_refused(td_world_load(world, save, size - 1), "cut short");
    memcpy(copy, save, size);
    copy[size / 2] ^= 1;
    assert_refused(td_world_load(world, copy, size), "damaged: its checksum does not match");
    copy[4] = 2;
    assert_refused(td_world_load(world, copy, size),
                   "newer engine: it has format version 2; this engine reads version 1");

    // With the checksum mended, each either is refused or gives a world that can run.
    td_log_redirect(TD_LOG_ERROR, NULL, NULL);
    td_Random random = td_random_stream(4);
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
        memcpy(copy, save, size);
        for (int flips = td_random_int(&random, 1, 3); flips > 0; flips--) {
            int at = td_random_int(&random, 8, (int)size - 9);
            copy[at] ^= 1 << td_random_int(&random, 0, 7);
        }
        size_t length = round % 10 ? size : (size_t)td_random_int(&random, 32, (int)size);
        seal(copy, length);
        if (td_world_load(world, copy, length)) {
            td_world_step(world);
            assert_ok(td_world_load(world, save, size));
        } else {
            refused++;
        }
        assert_int_equal(td_world_hash(world), hash);
    }
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_in_range(refused, 300, 1400);
    free(copy);
    td_release(td_system_allocator(), save, size, 1);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_from_another_process_goes_on_with_the_same_hashes),
        cmocka_unit_test(a_restored_world_repeats_its_future),
        cmocka_unit_test(a_snapshot_outlives_its_world_and_migrates_by_name),
        cmocka_unit_test(damaged_saves_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
