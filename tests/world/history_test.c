#include "world/kit.h"

#include "sim/history/history.h"
#include "sim/world/sim.h"
#include "tandem/debug.h"
#include "tandem/input.h"

#define MIB ((size_t)1 << 20)

static int ticks_run, lines_printed;

static td_History *history_with(td_HistoryOptions options) {
    td_History *history = td_history_create(&options);
    assert_ok(history);
    return history;
}

static void play(td_History *history, td_World *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        assert_ok(td_history_step(history, world));
}

// Returns how many ticks had to run again.
static int seek(td_History *history, td_World *world, uint64_t position) {
    ticks_run = 0;
    assert_ok(td_history_seek(history, world, position));
    return ticks_run;
}

SYSTEM(count) {
    ticks_run++;
    ((Score *)td_singleton_mut(world, SCORE))->count++;
}

SYSTEM(heal_all) {
    Health *healths = td_column_mut(batch, HEALTH);
    for (int i = 0; i < batch->count; i++)
        healths[i].hp++;
}

static td_World *counting_world(const td_WorldOptions *options, int monsters) {
    td_World *world = kit_world(options);
    add_system(world, "count", count);
    spawn_monsters(world, monsters, NULL);
    return world;
}

static td_Entity add_hoarder(td_World *world, int items) {
    td_Entity hoarder = td_spawn(world, 0);
    assert_ok(td_add(world, hoarder, BAG, NULL));
    assert_ok(td_list_resize(world, &((Bag *)td_get_mut(world, hoarder, BAG))->items, items));
    return hoarder;
}

static size_t bytes_in(const td_World *world) {
    td_MemoryUse uses[32];
    size_t sum = 0;
    for (int i = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses)); i-- > 0;)
        sum += uses[i].used;
    return sum;
}

SYSTEM(heal_last) {
    ((Health *)td_get_mut(world, score_of(world)->last, HEALTH))->hp++;
}

SYSTEM(mark_first_item) {
    ((int32_t *)((Bag *)td_column_mut(batch, BAG))->items.items)[0]++;
}

TEST(entries_share_what_did_not_change) {
    td_World *world = counting_world(NULL, 50000);
    td_Entity hoarder = add_hoarder(world, 50000);
    ((Score *)td_singleton_mut(world, SCORE))->last = td_spawn(world, MONSTER);
    add_system(world, "one row", heal_last);
    add_system(world, "one item", mark_first_item, .each = {td_write(BAG)});
    td_History *history = history_with((td_HistoryOptions){64 * MIB, 1});
    play(history, world, 1);
    size_t first = td_history_span(history).used, in_world = bytes_in(world);
    play(history, world, 100);
    assert_int_equal(td_history_span(history).snapshots, 101);
    assert_true(first > MIB);
    // A page for the row and one for the item, and the lists of pages.
    assert_in_range((td_history_span(history).used - first) / 100, 4096, 3 * 4096);
    assert_int_equal(bytes_in(world), in_world);
    assert_int_equal(seek(history, world, 37), 0);
    assert_int_equal(hp_of(world, score_of(world)->last), 3 + 37);
    assert_int_equal(((int32_t *)((const Bag *)td_get(world, hoarder, BAG))->items.items)[0], 37);
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(old_history_thins_out_within_the_budget) {
    td_World *world = counting_world(NULL, 5000);
    add_system(world, "heal", heal_all, .each = {td_write(HEALTH)});
    td_History *history = history_with((td_HistoryOptions){2 * MIB, 1});
    for (int tick = 0; tick < 2000; tick++) {
        play(history, world, 1);
        assert_true(td_history_span(history).used <= 2 * MIB);
    }
    // Each holds 20 kB of its own.
    assert_in_range(td_history_span(history).snapshots, 50, 2 * MIB / 20000);
    assert_int_equal(td_history_span(history).oldest, 0);
    for (int back = 1; back <= 2000; back = back * 3 + 1) {
        assert_true(seek(history, world, 2000 - back) <= back / 4);
        assert_int_equal(score_of(world)->count, 2000 - back);
    }
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(a_large_world_is_not_copied_each_tick_and_still_goes_back_cheaply) {
    td_World *world = counting_world(NULL, 70000);
    add_system(world, "heal", heal_all, .each = {td_write(HEALTH)});
    td_History *history = history_with(td_history_defaults());
    play(history, world, 41);
    assert_in_range(td_history_span(history).snapshots, 5, 10);
    td_history_destroy(history);
    td_world_destroy(world);

    world = counting_world(NULL, 0);
    history = history_with((td_HistoryOptions){MIB, 256});
    play(history, world, 256);
    int total = 0;
    for (int position = 255; position >= 0; position--) {
        total += seek(history, world, position);
        assert_int_equal(score_of(world)->count, position);
    }
    assert_in_range(total, 255, 256 * 8);
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(preparing_spreads_the_ticks_of_a_gap_over_the_steps_before_it) {
    td_World *world = counting_world(NULL, 0);
    td_History *history = history_with((td_HistoryOptions){4 * MIB, 16});
    play(history, world, 160);
    for (int position = 159; position >= 0; position--) {
        seek(history, world, position);
        assert_ok(tdi_history_prepare(history, world, 2));
        assert_true(score_of(world)->count == position && (position > 130 || ticks_run <= 3));
    }
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(a_state_beyond_the_budget_is_refused_until_it_shrinks) {
    td_World *world = counting_world(NULL, 0);
    td_Entity hoarder = add_hoarder(world, 0);
    td_History *history = history_with((td_HistoryOptions){MIB});
    play(history, world, 5);
    assert_ok(td_list_resize(world, &((Bag *)td_get_mut(world, hoarder, BAG))->items, 300000));
    assert_refused(td_history_step(history, world), "state is larger than the history's budget of 1 MiB");
    assert_int_equal(td_tick(world), 5);
    assert_int_equal(td_history_span(history).snapshots, 0);
    assert_ok(td_list_resize(world, &((Bag *)td_get_mut(world, hoarder, BAG))->items, 3));
    play(history, world, 5);
    assert_refused(td_history_seek(history, world, 4), "the position is 4; expected 5 to 10");
    seek(history, world, 7);
    assert_int_equal(td_tick(world), 7);
    td_history_destroy(history);
    td_world_destroy(world);
}

SYSTEM(mark_all_items) {
    td_List *items = &((Bag *)td_column_mut(batch, BAG))->items;
    memset(items->items, (int)td_tick(world), items->count * sizeof(int32_t));
}

TEST(a_state_that_fits_only_once_keeps_its_latest_ticks) {
    td_World *world = counting_world(NULL, 0);
    add_hoarder(world, 130000);
    add_system(world, "all items", mark_all_items, .each = {td_write(BAG)});
    td_History *history = history_with((td_HistoryOptions){MIB, 4});
    play(history, world, 43);
    assert_int_equal(td_history_span(history).snapshots, 1);
    seek(history, world, 41);
    assert_int_equal(score_of(world)->count, 41);
    td_history_destroy(history);
    td_world_destroy(world);
}

static void count_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)line, (void)length, (void)tick, (void)user;
    lines_printed++;
}

SYSTEM(announce) {
    td_print(world, "tick");
    td_emit(world, DIED, NULL);
    td_quit(world);
}

SYSTEM(obey) {
    int amount = ((const Damage *)batch->message)->amount;
    ((Score *)td_singleton_mut(world, SCORE))->total += amount;
    if (amount == 13)
        td_fail(world, "unlucky");
}

static void check_output_and_commands(td_World *world) {
    add_system(world, "announce", announce, .reads = {SCORE});
    add_system(world, "obey", obey, .on = ORDER, .writes = {SCORE});
    assert_ok(td_world_set_output(world, count_line, NULL) && td_action(world, "fire") == 0);
    td_History *history = history_with((td_HistoryOptions){4 * MIB, 100});
    lines_printed = 0;
    for (int tick = 1; tick <= 10; tick++) {
        assert_ok(td_world_input(world, 0, &(td_PlayerInput){{{TD_AXIS_ONE, 0, 1}}, tick * TD_POINTER_UNIT}));
        assert_ok(td_world_command(world, 0, ORDER, &(Damage){tick}));
        play(history, world, 1);
    }
    assert_ok(td_world_command(world, 0, ORDER, &(Damage){13}));
    assert_refused(td_history_step(history, world), "unlucky");
    assert_int_equal(td_history_span(history).newest, 10);
    int lines = lines_printed;

    assert_ok(td_world_command(world, 0, ORDER, &(Damage){100}));
    seek(history, world, 10);
    assert_true(score_of(world)->total == 55);
    seek(history, world, 4);
    assert_true(score_of(world)->total == 10 && td_input_pointer(world, 0).x == 4);
    assert_true(td_input_down(world, 0, TD_ID("fire")) && !td_input_presses(world, 0, TD_ID("fire")));
    assert_true(!td_events(world, DIED).count && !world->sim->asks.of_tick.count);
    play(history, world, 1);
    assert_true(score_of(world)->total == 110);
    assert_int_equal(lines_printed, lines + 1);
    assert_int_equal(td_history_span(history).newest, 5);
    td_history_destroy(history);
}

TEST(ticks_run_again_in_silence_also_after_a_failure) {
    td_WorldOptions options = td_world_defaults();
    on_every_schedule_with(options, check_output_and_commands);
    options.undo_interval = 0;
    on_every_schedule_with(options, check_output_and_commands);
}

TEST(rollback_corrects_late_input_in_flat_memory) {
    td_World *world = kit_world(NULL), *truth = kit_world(NULL);
    add_system(world, "obey", obey, .on = ORDER, .writes = {SCORE});
    add_system(truth, "obey", obey, .on = ORDER, .writes = {SCORE});
    td_History *history = history_with((td_HistoryOptions){16 * MIB, 1, 8});
    play(history, world, 8);
    for (int tick = 0; tick < 300; tick++) {
        seek(history, world, tick);
        assert_int_equal(td_world_hash(world), td_world_hash(truth));
        Damage late = {tick % 7};
        assert_ok(td_world_command(world, 0, ORDER, &late) && td_world_command(truth, 0, ORDER, &late));
        step(truth, 1);
        play(history, world, 9);
        assert_in_range(td_history_span(history).snapshots, 8, 9);
    }
    assert_true(td_history_span(history).used < MIB);
    td_history_destroy(history);
    td_world_destroy(world);
    td_world_destroy(truth);
}

static td_World *world_with_score(const char *bonus) {
    td_World *world = td_world_create(NULL);
    td_Field fields[] = {{"bonus", .type = TD_I64, .initial = bonus}, {"count", .type = TD_I64}, {0}};
    assert_ok(td_singleton(world, &(td_TypeDef){"Score", 0, fields}));
    return world;
}

TEST(old_code_migrates_and_is_not_run_again) {
    td_World *old = counting_world(NULL, 3);
    td_History *history = history_with((td_HistoryOptions){8 * MIB, 10});
    play(history, old, 35);
    td_world_destroy(old);
    td_World *world = world_with_score("7");
    play(history, world, 5);
    assert_int_equal(seek(history, world, 27), 0);
    assert_int_equal(td_history_span(history).position, 20);
    const int64_t *score = td_singleton_get(world, td_type_find(world, "Score"));
    assert_true(score[0] == 7 && score[1] == 20 && td_tick(world) == 20);
    play(history, world, 5);
    seek(history, world, 23);
    assert_int_equal(td_tick(world), 23);
    td_history_destroy(history);
    td_world_destroy(world);
}

TEST(worlds_that_only_the_history_keeps_count_against_its_budget) {
    td_History *history = history_with((td_HistoryOptions){8 * MIB});
    size_t each = 0;
    for (int reload = 0; reload < 40; reload++) {
        td_World *world = world_with_score("1");
        size_t before = td_history_span(history).used;
        play(history, world, 3);
        td_HistorySpan span = td_history_span(history);
        if (reload == 1)
            assert_true(span.used - before >= each);
        assert_true(span.used <= 8 * MIB && (span.snapshots + 2) / 3 * each <= 8 * MIB);
        td_MemoryUse uses[32];
        int tags = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
        for (int i = 0; !reload && i < tags; i++)
            each += strcmp(uses[i].tag, "types") == 0 || strcmp(uses[i].tag, "world") == 0 ? uses[i].used : 0;
        td_world_destroy(world);
    }
    assert_true(40 * each > 8 * MIB && td_history_span(history).snapshots >= 6);
    td_history_destroy(history);
}

TEST(misuse_is_explained) {
    assert_refused(td_history_create(&(td_HistoryOptions){1000}), "budget is 1000; expected 1048576 to");
    assert_refused(td_history_create(&(td_HistoryOptions){MIB, -1}), "interval is -1; expected 0 to 4096");
    assert_refused(td_history_create(&(td_HistoryOptions){MIB, 0, -2}), "length is -2; expected 0 or more");
    td_World *world = kit_world(NULL);
    td_History *history = history_with(td_history_defaults());
    assert_refused(td_history_step(NULL, world), "history is null");
    assert_refused(td_history_seek(history, NULL, 0), "td_history_seek");
    assert_refused(td_history_seek(history, world, 1), "the position is 1; expected 0 to 0");
    td_world_destroy(world);
    td_history_destroy(history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entries_share_what_did_not_change),
        cmocka_unit_test(old_history_thins_out_within_the_budget),
        cmocka_unit_test(a_large_world_is_not_copied_each_tick_and_still_goes_back_cheaply),
        cmocka_unit_test(preparing_spreads_the_ticks_of_a_gap_over_the_steps_before_it),
        cmocka_unit_test(a_state_beyond_the_budget_is_refused_until_it_shrinks),
        cmocka_unit_test(a_state_that_fits_only_once_keeps_its_latest_ticks),
        cmocka_unit_test(ticks_run_again_in_silence_also_after_a_failure),
        cmocka_unit_test(rollback_corrects_late_input_in_flat_memory),
        cmocka_unit_test(old_code_migrates_and_is_not_run_again),
        cmocka_unit_test(worlds_that_only_the_history_keeps_count_against_its_budget),
        cmocka_unit_test(misuse_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
