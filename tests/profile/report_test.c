// Reports from made-up times, on the plans of real games.
#include "profile/kit.h"

#include <stdio.h>

#define MS 1000000
#define TYPES                       \
    "local function nothing() end " \
    "local A, B, C = td.component('A', {v = 0}), td.component('B', {v = 0}), td.component('C', {v = 0}) "

static Play play;
static tdi_Profile *profile;
static tdi_Span spans[64];
static uint64_t span_count;
static tdi_Report report;

static void add(tdi_SpanKind kind, const char *owner, const char *name, uint64_t time, uint64_t self,
                uint32_t count) {
    spans[span_count++] = (tdi_Span){0,
                                     time,
                                     (float)self,
                                     count,
                                     tdi_profile_name(profile, td_id(name), name),
                                     owner ? tdi_profile_name(profile, td_id(owner), owner) : TDI_NAME_ENGINE,
                                     (uint8_t)kind};
}

static void ran(const char *name, uint64_t milliseconds) {
    add(TDI_SPAN_SYSTEM, name, name, milliseconds * MS, milliseconds * MS, 1);
}

// One tick, in which the engine itself takes a millisecond.
static void begin(const char *sim) {
    play_open(&play, sim, (tdi_RunOptions){0}, false);
    assert_ok(td_world_step(tdi_run_world(play.run)));
    assert_ok(profile = tdi_profile_create());
    span_count = 0;
    add(TDI_SPAN_TICK, NULL, "tick", (uint64_t)20 * MS, MS, 77);
}

// The summary, which lasts until the next.
static const char *finish(void) {
    static char text[4096];
    assert_ok(
        tdi_report_make(&report, profile, (tdi_Spans){spans, 0, span_count}, tdi_run_world(play.run), false));
    tdi_TextBuilder out = {td_system_allocator()};
    tdi_report_write(&report, profile, &out);
    assert_in_range(out.length, 1, sizeof text - 1);
    memcpy(text, out.data, out.length + 1);
    tdi_text_free(&out);
    tdi_profile_destroy(profile);
    play_close(&play);
    return text;
}

TEST(the_critical_path_is_the_longest_chain_of_each_segment) {
    begin(TYPES "td.system('source', {each = {td.write(A)}}, nothing) "
                "td.system('short', {each = {A, td.write(B)}}, nothing) "
                "td.system('long', {each = {A, td.write(C)}}, nothing) "
                "td.system('join', {each = {B, C}}, nothing) "
                "td.system('aside', {each = {td.Transform}}, nothing) "
                "td.system('last', nothing)");
    ran("source", 2);
    ran("short", 3);
    ran("long", 5);
    ran("join", 1);
    ran("aside", 7);
    ran("last", 4);
    const char *text = finish();
    assert_contains(text, "the slowest, tick 77, took 20.0 ms");
    assert_contains(text, "Critical path, 13.0 ms: source > long > join > last\n");
    assert_contains(
        text, "    7.00 ms    7.00 ms          1    aside\n    5.00 ms    5.00 ms          1  * long\n");
    assert_float_equal(tdi_report_speed_up(&report), 23.0 / 13, 1e-6);
}

TEST(a_system_that_costs_next_to_nothing_is_not_blamed) {
    begin(TYPES "td.system('big', {writes = {A}}, nothing) td.system('crumb', {writes = {A}}, nothing)");
    ran("big", 9);
    add(TDI_SPAN_SYSTEM, "crumb", "crumb", 5, 5, 1);
    const char *text = finish();
    assert_contains(text, "Critical path, 10.0 ms: big\n");
    assert_contains(text, "No system loses time");
}

TEST(a_loop_counts_all_its_pieces_as_work_and_spreads_in_the_estimate) {
    begin(TYPES "td.system('wide', {each = {td.write(A)}}, nothing)");
    add(TDI_SPAN_SYSTEM, "wide", "wide", (uint64_t)12 * MS, MS, 1);
    add(TDI_SPAN_LOOP, "wide", "wide", (uint64_t)11 * MS, (uint64_t)10 * MS, 10);
    add(TDI_SPAN_WAIT, "", "wait", MS, MS, 1);
    add(TDI_SPAN_PIECE, "wide", "wide", (uint64_t)10 * MS, (uint64_t)10 * MS, 10);
    add(TDI_SPAN_TALLY, "wide", "each", 0, (uint64_t)6 * MS, 500);
    const char *text = finish();
    assert_contains(
        text, "    12.0 ms    21.0 ms          1  * wide\n    6.00 ms                   500      each\n");
    assert_contains(text, "up to 5.5 times as fast as one (work 22.0 ms, over a path of 4.00 ms");
}

static void assert_reason(const char *first, const char *between, const char *second, const char *reason) {
    char sim[1024], expected[256];
    snprintf(
        sim, sizeof sim,
        TYPES
        "local M = td.message('M', {}) td.system('move', {%s}, nothing) %s td.system('steer', {%s}, nothing)",
        first, between, second);
    begin(sim);
    ran("move", 2);
    ran("steer", 3);
    snprintf(expected, sizeof expected, "2.00 ms  steer waits for move: %s\n", reason ? reason : "");
    const char *text = finish();
    assert_contains(text, reason ? expected : "No system loses time by waiting for another.");
}

TEST(each_cause_of_waiting_is_named) {
    const char *reads = "each = {A}", *writes = "each = {td.write(A)}", *other = "each = {td.write(B)}";
    assert_reason(reads, "", reads, NULL);
    assert_reason(writes, "", reads, "steer reads A, which move writes");
    assert_reason(reads, "", writes, "steer writes A, which move reads");
    assert_reason("writes = {A, B, C}", "", "writes = {A, B, C}", "both write A, B and C");
    assert_reason("sends = {M}", "", "on = M, reads = {A}", "steer handles M, which move sends");
    assert_reason(reads, "", "each = {B}, after = {'move'}", "`before` or `after` puts move first");
    assert_reason(reads, "", "alone = true", "steer runs alone");
    assert_reason(reads, "td.system('x', nothing)", other, "x runs alone between them");
    assert_reason(writes, "", "each = {A}, stage = 'post_update'",
                  "the stage update ends between them; steer reads A, which move writes");
    assert_reason(reads, "", "each = {B}, substeps = 2", "steer takes sub-steps of its own");
    assert_reason(writes, "td.system('x', {each = {A, td.write(B)}}, nothing)", "each = {B}",
                  "it waits for x, which waits for move; steer reads B, which x writes");
}

TEST(the_most_costly_wait_comes_first) {
    begin(TYPES "for i, part in ipairs {A, A, B, B, C, C} do "
                "td.system('s' .. i, {each = {td.write(part)}}, nothing) end");
    const char *names[] = {"s1", "s2", "s3", "s4", "s5", "s6"};
    const uint64_t times[] = {9, 1, 4, 5, 3, 2};
    for (int i = 0; i < TD_COUNT(names); i++)
        ran(names[i], times[i]);
    const char *text = finish();
    assert_contains(text,
                    "save:\n    4.00 ms  s4 waits for s3: both write B\n    2.00 ms  s6 waits for s5: both "
                    "write C\n    1.00 ms  s2 waits for s1: both write A\n");
}

TEST(figures_have_three_digits) {
    assert_string_equal(TDI_DURATION_TEXT(0), "0 ns");
    assert_string_equal(TDI_DURATION_TEXT(999.6), "1.00 µs");
    assert_string_equal(TDI_DURATION_TEXT(3070000), "3.07 ms");
    assert_string_equal(TDI_DURATION_TEXT(99960), "100 µs");
    assert_string_equal(TDI_DURATION_TEXT(2e12), "2000 s");
    assert_string_equal(TDI_BYTES_TEXT(12449), "12.4 kB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_critical_path_is_the_longest_chain_of_each_segment),
        cmocka_unit_test(a_system_that_costs_next_to_nothing_is_not_blamed),
        cmocka_unit_test(a_loop_counts_all_its_pieces_as_work_and_spreads_in_the_estimate),
        cmocka_unit_test(each_cause_of_waiting_is_named),
        cmocka_unit_test(the_most_costly_wait_comes_first),
        cmocka_unit_test(figures_have_three_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
