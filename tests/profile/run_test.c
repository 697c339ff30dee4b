// Profiled runs: zones in Lua, and the trace as Jansson reads it.
#include "profile/kit.h"

#include "tandem/clock.h"

#include <jansson.h>
#include <math.h>

#define CROWD(count)                                          \
    "local A = td.component('A', { v = 0, at = td.vec2() }) " \
    "td.start(function() for _ = 1, " #count " do td.spawn { A = {} } end end) "

static const char *const untidy = CROWD(600) //
    "td.system('forgets', { each = { td.write(A) }, batch_rows = 50 }, function(_, a) "
    "    td.zone_begin('never ended') a.v = a.v + math.random() end) "
    "td.system('overdoes', function() "
    "    td.zone_end() td.zone_end('overdoes') td.zone_end('tick') "
    "    td.zone_begin('outer') "
    "    pcall(function() td.zone_begin('raises') error('no') end) "
    "    td.zone_end('outer') "
    "    td.zone_begin('say \"\\\\%s é\\n') td.zone_end() end) "
    "local Done = td.message('Done', { v = 0 }) "
    "local Chore = td.task('Chore', { v = 0 }, Done, function() td.zone_begin('in a task') end) "
    "td.system('asks', function() if td.tick() == 1 then td.request(2, Chore, {}) end end)";

static const char *text_of(const json_t *event, const char *key) {
    const char *text = json_string_value(json_object_get(event, key));
    return text ? text : "";
}

static int64_t ns_of(const json_t *event, const char *key) {
    assert_true(json_is_number(json_object_get(event, key)));
    return llround(json_number_value(json_object_get(event, key)) * 1000);
}

// Events come in the order of their starts, and on each thread they lie inside one another or apart.
static json_t *read_trace(const char *path) {
    json_error_t error;
    json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &error), *event;
    if (!root)
        fail_msg("line %d: %s", error.line, error.text);
    struct {
        bool is_named;
        int depth;
        int64_t ends[TDI_ZONE_DEPTH + 1];
    } threads[TDI_TRACKS + 1] = {0};
    int64_t latest = 0;
    size_t index;
    json_array_foreach(json_object_get(root, "traceEvents"), index, event) {
        json_int_t tid = json_integer_value(json_object_get(event, "tid"));
        assert_in_range(tid, 0, TDI_TRACKS);
        __typeof__(&threads[0]) thread = &threads[tid];
        thread->is_named |= strcmp(text_of(event, "name"), "thread_name") == 0;
        if (strcmp(text_of(event, "ph"), "X") != 0)
            continue;
        int64_t begin = ns_of(event, "ts"), end = begin + ns_of(event, "dur");
        assert_true(thread->is_named && begin >= latest && end >= begin);
        latest = begin;
        while (thread->depth > 0 && thread->ends[thread->depth - 1] <= begin)
            thread->depth--;
        assert_true(thread->depth == 0 || end <= thread->ends[thread->depth - 1]);
        thread->ends[thread->depth++] = end;
    }
    return root;
}

// Calls, where the events are tallies; for counters, the last value.
static json_int_t count(const json_t *trace, const char *category, const char *name) {
    json_int_t total = 0;
    size_t index;
    json_t *event;
    json_array_foreach(json_object_get(trace, "traceEvents"), index, event) {
        const json_t *args = json_object_get(event, "args"), *calls = json_object_get(args, "calls");
        if (strcmp(text_of(event, "cat"), category) != 0 || strcmp(text_of(event, "name"), name) != 0)
            continue;
        if (strcmp(text_of(event, "ph"), "C") == 0)
            total = json_integer_value(json_object_get(args, "value"));
        else
            total += calls ? json_integer_value(calls) : 1;
    }
    return total;
}

TEST(a_trace_holds_every_call_and_changes_no_hash) {
    Play plain, play;
    play_open(&plain, untidy, (tdi_RunOptions){.ticks = 5}, false);
    play_open(&play, untidy, (tdi_RunOptions){.ticks = 5, .threads = 3}, true);
    assert_ok(tdi_run_play(plain.run) && tdi_run_play(play.run));
    assert_int_equal(td_world_hash(tdi_run_world(play.run)), td_world_hash(tdi_run_world(plain.run)));
    json_t *trace = read_trace(play.trace);
    assert_int_equal(count(trace, "tick", "tick"), 5);
    assert_int_equal(count(trace, "system", "forgets"), 5);
    assert_int_equal(count(trace, "zone", "never ended"), 5 * 600);
    assert_int_equal(count(trace, "zone", "say \"\\%s é?"), 5);
    assert_int_equal(count(trace, "zone", "in a task"), 1);
    assert_int_equal(count(trace, "engine", "Chore"), 1);
    assert_int_equal(count(trace, "engine", "undo copy"), 1);
    assert_int_equal(count(trace, "counter", "entities"), 600);
    assert_true(count(trace, "counter", "bytes of Lua rules") > 100000);
    assert_true(count(trace, "counter", "bytes of entities") > 600 * 16);
    json_decref(trace);
    play_close(&play);
    play_close(&plain);
}

TEST(scripts_cannot_unbalance_zones_or_reach_another_run) {
    Play play, other;
    play_open(&play, untidy, (tdi_RunOptions){0}, false);
    play_open(&other, untidy, (tdi_RunOptions){0}, false);
    assert_ok(tdi_run_begin(play.run, NULL) && tdi_run_begin(other.run, NULL));
    tdi_TextBuilder text = {td_system_allocator()};
    assert_refused(tdi_profiler_summary(play.run, &text), "has not recorded anything");
    assert_refused(tdi_profiler_show(play.run, true), "headless");
    assert_ok(td_engine_advance(play.run->engine, 1) && tdi_profiler_record(play.run, true));
    assert_ok(td_engine_advance(play.run->engine, 2) && td_engine_advance(other.run->engine, 4));
    tdi_this_track = play.run->engine->track;
    assert_ok(td_world_step(tdi_run_world(other.run)));
    tdi_this_track = NULL;
    assert_ok(tdi_profiler_record(play.run, false) && td_engine_advance(play.run->engine, 1));

    tdi_Profile *profile = play.run->engine->profile;
    int system = find_spans(profile, "overdoes").deepest;
    assert_int_equal(find_spans(profile, "overdoes").spans, 2);
    assert_int_equal(find_spans(profile, "never ended").deepest, system + 1);
    assert_int_equal(find_spans(profile, "raises").deepest, system + 2);
    assert_int_equal(find_spans(profile, "say \"\\%s é?").deepest, system + 1);
    assert_int_equal(tdi_profile_dropped(profile), 0);
    assert_ok(tdi_profiler_summary(play.run, &text));
    assert_contains(tdi_text_string(&text), "Profile of 2 ticks");
    assert_contains(tdi_text_string(&text), "overdoes waits for forgets: overdoes runs alone");
    tdi_text_free(&text);
    assert_ok(tdi_run_end(play.run, true) && tdi_run_end(other.run, true));
    play_close(&play);
    play_close(&other);
}

// The interpreter would allocate each vector, so a still heap also shows that the rule is compiled.
TEST(zones_make_no_garbage_and_sweeps_are_seen) {
    Play play;
    play_open(
        &play,
        CROWD(
            2000) "td.system('moves', { each = { td.write(A) }, batch_rows = 2000 }, function(_, a) "
                  "    td.zone_begin('z') a.at = a.at + td.vec2(1, 2) td.zone_end() end) "
                  "td.system('litters', function() if td.tick() == 21 then "
                  "    local last = {} for i = 1, 2000 do last[1] = string.rep('x', 4000) .. i end end end)",
        (tdi_RunOptions){0}, false);
    assert_ok(tdi_run_begin(play.run, NULL) && tdi_profiler_record(play.run, true));
    int still_ticks = 0;
    for (int tick = 0; tick < 20; tick++) {
        size_t before = tdi_lua_memory(play.run->game->lua).rules;
        assert_ok(td_engine_advance(play.run->engine, 1));
        still_ticks += tdi_lua_memory(play.run->game->lua).rules - before < 2000;
    }
    assert_in_range(still_ticks, 12, 20);
    assert_ok(td_engine_advance(play.run->engine, 1));
    tdi_Profile *profile = play.run->engine->profile;
    const tdi_Span *sweep = find_spans(profile, "Lua garbage sweep").last;
    assert_ok(sweep);
    assert_string_equal(profile->names[sweep->owner], "litters");
    assert_ok(tdi_run_end(play.run, true));
    play_close(&play);
}

TEST(a_failed_tick_leaves_a_whole_trace) {
    Play play;
    play_open(
        &play,
        "td.system('fails', function() td.zone_begin('doomed') if td.tick() == 3 then error('boom') end end)",
        (tdi_RunOptions){.ticks = 9, .threads = 2}, true);
    assert_refused(tdi_run_play(play.run), "boom");
    json_t *trace = read_trace(play.trace);
    assert_int_equal(count(trace, "tick", "tick"), 3);
    assert_int_equal(count(trace, "engine", "undo failed tick"), 1);
    json_decref(trace);
    play_close(&play);
}

TEST(mistakes_are_refused_also_while_it_is_off) {
    Play play;
    play_open(&play, "td.system('s', function() td.zone_begin(5) end)", (tdi_RunOptions){.ticks = 1}, false);
    assert_refused(tdi_run_play(play.run), "sim.lua:1: td.zone_begin: the name is 5; expected a string");
    play_close(&play);
    play_open(&play, "td.system('s', function() td.zone_end({}) end)", (tdi_RunOptions){.ticks = 1}, false);
    assert_refused(tdi_run_play(play.run), "td.zone_end: the name is a table");
    play_close(&play);
}

TEST(an_unwritable_path_fails_before_play) {
    Play play;
    play_open(&play, "", (tdi_RunOptions){.ticks = 1, .profile = TANDEM_SOURCE_DIR "/tests/none/trace.json"},
              false);
    assert_refused(tdi_run_play(play.run),
                   "--profile: cannot write " TANDEM_SOURCE_DIR "/tests/none/trace.json");
    assert_int_equal(td_tick(tdi_run_world(play.run)), 0);
    play_close(&play);
}

TEST(a_long_run_keeps_its_end_and_says_so) {
    Play play;
    play_open(&play, "", (tdi_RunOptions){0}, false);
    assert_ok(tdi_run_begin(play.run, NULL) && tdi_profiler_record(play.run, true));
    assert_ok(td_engine_advance(play.run->engine, 10));
    tdi_Profile *profile = play.run->engine->profile;
    for (int i = 0; i < TDI_LOG_SPANS; i++)
        profile->log[profile->logged++ % TDI_LOG_SPANS] = (tdi_Span){.kind = TDI_SPAN_COUNTER};
    assert_ok(td_engine_advance(play.run->engine, 3));
    tdi_TextBuilder text = {td_system_allocator()};
    assert_ok(tdi_profiler_summary(play.run, &text));
    assert_contains(tdi_text_string(&text), "Profile of 3 ticks");
    assert_contains(tdi_text_string(&text), "Only the last 1048576 events are kept");
    tdi_text_free(&text);
    assert_ok(tdi_run_end(play.run, true));
    play_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_holds_every_call_and_changes_no_hash),
        cmocka_unit_test(scripts_cannot_unbalance_zones_or_reach_another_run),
        cmocka_unit_test(zones_make_no_garbage_and_sweeps_are_seen),
        cmocka_unit_test(a_failed_tick_leaves_a_whole_trace),
        cmocka_unit_test(mistakes_are_refused_also_while_it_is_off),
        cmocka_unit_test(an_unwritable_path_fails_before_play),
        cmocka_unit_test(a_long_run_keeps_its_end_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
