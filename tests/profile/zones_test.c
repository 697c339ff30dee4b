// Zones in C, on tracks that the test hands out itself.
#include "profile/kit.h"

#include "base/platform/clock.h"

#include <stdio.h>

#define ZONES_TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

static tdi_Profile *profile;

static int start(void **state) {
    (void)state;
    profile = tdi_profile_create();
    tdi_this_track = profile ? tdi_profile_track(profile, 0) : NULL;
    return !tdi_this_track;
}

static int stop(void **state) {
    (void)state;
    tdi_this_track = NULL;
    tdi_profile_destroy(profile);
    return 0;
}

static td_Zone open_system(const char *name) {
    return tdi_zone_open(TDI_SPAN_SYSTEM, td_id(name), name);
}

static const tdi_Span *only(const char *name) {
    Found found = find_spans(profile, name);
    assert_int_equal(found.spans, 1);
    return found.last;
}

TEST(a_thread_without_a_track_records_nothing) {
    tdi_this_track = NULL;
    assert_int_equal(td_zone_begin("idle"), 0);
    td_zone_end(7);
    assert_int_equal(find_spans(profile, "idle").spans, 0);
}

TEST(a_system_begins_where_the_last_ended_unless_the_thread_was_away) {
    td_zone_end(open_system("first"));
    td_zone_end(open_system("second"));
    tdi_sleep_ns(1000000);
    tdi_zone_gap();
    td_zone_end(open_system("third"));
    assert_int_equal(only("second")->begin, only("first")->end);
    assert_true(only("third")->begin > only("second")->end);
}

static void leave_early(void) {
    TD_ZONE("outer");
    TD_ZONE("inner");
    tdi_sleep_ns(2000000);
}

TEST(zones_nest_and_keep_the_real_clock) {
    uint64_t before = tdi_clock_ns();
    td_Zone system = open_system("rule");
    leave_early();
    td_zone_end(system);
    uint64_t elapsed = tdi_clock_ns() - before;
    const tdi_Span *outer = only("outer"), *inner = only("inner");
    assert_true(outer->begin <= inner->begin && inner->end <= outer->end);
    assert_int_equal(inner->depth, 2);
    assert_string_equal(profile->names[inner->owner], "rule");
    assert_in_range(inner->end - inner->begin, 1800000, elapsed + elapsed / 10);
    double gap = (double)(outer->end - outer->begin) - (double)(inner->end - inner->begin);
    assert_float_equal(outer->self, gap, 3 + gap / 1000);
}

TEST(a_missing_or_repeated_end_unbalances_nothing) {
    td_Zone system = open_system("first"), stale = td_zone_begin("forgotten");
    td_zone_end(system);
    assert_int_equal(only("forgotten")->depth, 1);
    system = open_system("second");
    td_zone_begin("open");
    td_zone_end(stale);
    td_zone_end(0);
    td_zone_end(UINT64_MAX);
    assert_int_equal(tdi_zone_depth(), 2);
    td_zone_end(system);
    assert_int_equal(only("second")->depth, 0);
}

TEST(repeated_zones_are_counted_exactly_in_a_few_spans) {
    td_Zone system = open_system("rule");
    char name[8];
    for (int i = 0; i < 100000; i++) {
        TD_ZONE("entity");
        snprintf(name, sizeof name, "%s", i % 4 ? "common" : "rare");
        TD_ZONE(name);
    }
    td_zone_end(system);
    assert_int_equal(find_spans(profile, "entity").calls, 100000);
    assert_int_equal(find_spans(profile, "common").calls, 75000);
    assert_int_equal(find_spans(profile, "rare").calls, 25000);
    assert_in_range(profile->logged, 4, 16);
    const tdi_Span *tally = find_spans(profile, "entity").last, *rule = only("rule");
    assert_int_equal(tally->kind, TDI_SPAN_TALLY);
    assert_true(tally->self > 0 && tally->self <= 1.001 * (double)(rule->end - rule->begin));
}

TEST(long_calls_are_all_timed) {
    td_Zone system = open_system("rule");
    for (int i = 0; i < 44; i++) {
        TD_ZONE("slow");
        tdi_sleep_ns(i == 40 ? 5000000 : 2000);
    }
    td_zone_end(system);
    assert_true(find_spans(profile, "slow").last->self > 4500000);
}

TEST(what_passes_a_limit_is_dropped_and_counted) {
    td_Zone system = open_system("rule");
    for (int i = 0; i < 100; i++)
        td_zone_begin("deep");
    td_zone_end(system);
    assert_int_equal(find_spans(profile, "deep").calls, TDI_ZONE_DEPTH - 1);
    uint64_t dropped = tdi_profile_dropped(profile);
    assert_int_equal(dropped, 100 - (TDI_ZONE_DEPTH - 1));

    for (int i = 0; i < TDI_TRACK_SPANS + 5; i++)
        td_zone_end(open_system("many"));
    assert_int_equal(find_spans(profile, "many").spans, TDI_TRACK_SPANS);
    assert_int_equal(tdi_profile_dropped(profile), dropped + 5);
    td_zone_end(open_system("after"));
    only("after");
}

TEST(names_are_bounded_and_printable) {
    char name[300] = "";
    for (int i = 0; i < 200; i++)
        name[i] = "é"[i % 2];
    td_zone_end(td_zone_begin(name));
    name[126] = '\0';
    only(name);
    td_zone_end(td_zone_begin("a\x1b[2J\xff\xc2\x9b%s"));
    only("a?[2J??%s");
    td_zone_end(td_zone_begin(NULL));
    only("(unnamed)");
    int room = TDI_MAX_NAMES - profile->name_count;
    for (int i = 0; i < room + 10; i++) {
        snprintf(name, sizeof name, "zone %d", i);
        td_zone_end(td_zone_begin(name));
    }
    assert_int_equal(find_spans(profile, "(too many names)").spans, 10);
}

// Neither range can end before the other has begun, so they are on two threads.
static void meet(int begin, int end, void *user) {
    atomic_int *arrived = user;
    td_zone_begin("range");
    *arrived += end - begin;
    while (*arrived < 2)
        tdi_thread_yield();
}

static void work_in_background(void *user) {
    (void)user;
    TD_ZONE("chore");
}

TEST(helpers_and_background_threads_have_tracks_of_their_own) {
    td_Jobs *jobs = td_jobs_create(2);
    atomic_int arrived = 0;
    assert_ok(tdi_jobs_set_profile(jobs, profile));
    td_Zone system = open_system("rule");
    assert_ok(td_parallel_for(jobs, 2, 1, meet, &arrived));
    td_zone_end(system);
    td_JobCounter counter = {0};
    assert_ok(td_jobs_submit_background(jobs, work_in_background, NULL, &counter));
    while (!td_jobs_done(&counter))
        tdi_thread_yield();

    Found ranges = find_spans(profile, "range");
    assert_int_equal(ranges.spans, 2);
    assert_int_equal(ranges.last->track, 1);
    assert_string_equal(profile->names[ranges.last->owner], "rule");
    const tdi_Span *piece = find_spans(profile, "rule").last;
    assert_true(piece->kind == TDI_SPAN_PIECE && piece->track == 1 && piece->count == 2);
    assert_int_equal(only("chore")->track, TD_MAX_THREADS);

    assert_ok(tdi_jobs_set_profile(jobs, NULL));
    tdi_this_track = NULL;
    arrived = 0;
    assert_ok(td_parallel_for(jobs, 2, 1, meet, &arrived));
    assert_ok(td_jobs_destroy(jobs));
    assert_int_equal(find_spans(profile, "range").spans, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ZONES_TEST(a_thread_without_a_track_records_nothing),
        ZONES_TEST(a_system_begins_where_the_last_ended_unless_the_thread_was_away),
        ZONES_TEST(zones_nest_and_keep_the_real_clock),
        ZONES_TEST(a_missing_or_repeated_end_unbalances_nothing),
        ZONES_TEST(repeated_zones_are_counted_exactly_in_a_few_spans),
        ZONES_TEST(long_calls_are_all_timed),
        ZONES_TEST(what_passes_a_limit_is_dropped_and_counted),
        ZONES_TEST(names_are_bounded_and_printable),
        ZONES_TEST(helpers_and_background_threads_have_tracks_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
