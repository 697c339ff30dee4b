#include "steady.h"

#include "base/platform/file.h"
#include "support/test.h"

static int thread_count(void) {
    tdi_FolderList tasks;
    assert_ok(tdi_folder_list("/proc/self/task", &tasks));
    int count = tasks.count;
    tdi_folder_list_free(&tasks);
    return count;
}

// It comes first, since a thread that has been joined may linger in the system's list.
TEST(the_single_schedule_starts_no_thread) {
    td_World *world = td_world_create(NULL);
    td_EngineOptions options = td_engine_defaults();
    options.schedule = TD_SCHEDULE_SINGLE;
    options.threads = 4;
    td_Engine *engine = td_engine_create(world, &options);
    assert_ok(engine && td_engine_advance(engine, 3));
    assert_int_equal(thread_count(), 1);
    assert_ok(td_engine_set_schedule(engine, TD_SCHEDULE_GRAPH, 4));
    assert_int_equal(thread_count(), 4);
    td_engine_destroy(engine);
    td_world_destroy(world);
}

TEST(steady_frames_and_ticks_take_no_memory) {
    for (int schedule = 0; td_schedule_name((td_Schedule)schedule); schedule++) {
        Steady steady;
        HeapCalls before = heap_calls(), calls;
        assert_ok(steady_open(&steady, (td_Schedule)schedule, 80));
        assert_true(heap_calls().allocations > before.allocations && heap_calls().mappings > before.mappings);
        assert_ok(steady_play(&steady, 70, &calls));
        steady_close(&steady);
        assert_int_equal(calls.allocations, 0);
        assert_int_equal(calls.mappings, 0);
        // The crowd keeps meeting new peaks of contacts, so a few of these remain; one a tick would be a
        // leak.
        assert_in_range(calls.commits, 0, 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_single_schedule_starts_no_thread),
        cmocka_unit_test(steady_frames_and_ticks_take_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
