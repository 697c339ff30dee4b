#include "steady.h"

#include "support/test.h"

TEST(steady_frames_and_ticks_take_no_memory) {
    for (int schedule = 0; td_schedule_name((td_Schedule)schedule); schedule++) {
        Steady steady;
        HeapCalls before = heap_calls(), calls;
        assert_ok(steady_open(&steady, (td_Schedule)schedule));
        assert_true(heap_calls().allocations > before.allocations && heap_calls().mappings > before.mappings);
        assert_ok(steady_play(&steady, 150, &calls));
        steady_close(&steady);
        assert_int_equal(calls.allocations, 0);
        assert_int_equal(calls.mappings, 0);
        // The crowd keeps meeting new peaks of contacts, so a few of these remain; one a tick would be a leak.
        assert_in_range(calls.commits, 0, 75);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steady_frames_and_ticks_take_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
