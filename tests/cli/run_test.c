#include "command.h"

#include "base/platform/process.h"
#include "base/scratch_folder.h"

#define probe(status, ...) tandem(status, "run", PROBE, "--headless", "--ticks", "40", __VA_ARGS__)

// Checks that the hash is the last line.
static uint64_t hash_of(const char *output) {
    static const char start[] = "tick 40 hash ";
    const char *line = strstr(output, start);
    assert_ok(line);
    char *end;
    uint64_t hash = strtoull(line + strlen(start), &end, 16);
    assert_int_equal(end - line, strlen(start) + 16);
    assert_string_equal(end, "\n");
    return hash;
}

TEST(the_hash_depends_on_seed_and_input_alone) {
    uint64_t plain = hash_of(probe(0, "--hash"));
    assert_int_equal(hash_of(probe(0, "--hash", "--seed=0", "--threads=3", "--simd", "scalar")), plain);
    assert_int_not_equal(hash_of(probe(0, "--hash", "--seed", "18446744073709551615")), plain);
    uint64_t played = hash_of(probe(0, "--hash", "--input", "random"));
    assert_int_not_equal(played, plain);
    assert_int_equal(hash_of(probe(0, "--hash", "--input", "random", "--schedule", "single")), played);
    assert_contains(tandem(0, "run", "--headless", "--ticks", "0", "--hash", "--", PROBE), "tick 0 hash ");
}

TEST(a_script_is_played) {
    const char *script = SCRATCH_FILE("input.txt", "3 point 1.5 -2\n5 press fire\n9 release fire\n");
    assert_string_equal(probe(0, "--input", script),
                        "started\npressed at 1.5 -2.0 in tick 5\nreleased in tick 9\n");
    assert_contains(probe(1, "--input", SCRATCH_FILE("input.txt", "\n1 press fier")),
                    "input.txt:2: unknown action 'fier'; did you mean 'fire'?");
}

TEST(the_users_locale_changes_nothing) {
    tdi_ProcessResult made;
    const char *localedef[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", IN_SCRATCH("comma"), NULL};
    bool has_locale = tdi_process_run(localedef, &made) && made.status == 0;
    free(made.output);
    if (!has_locale)
        skip();
    assert_ok(tdi_environment_set("LOCPATH", scratch) && tdi_environment_set("LC_ALL", "comma"));
    const char *output = probe(0, "--input", SCRATCH_FILE("input.txt", "1 point 1.5 0.5\n1 press fire"));
    assert_ok(tdi_environment_set("LOCPATH", NULL) && tdi_environment_set("LC_ALL", NULL));
    assert_contains(output, "pressed at 1.5 0.5");
}

TEST(a_failed_tick_ends_a_headless_run) {
    const char *output =
        probe(1, "--hash", "--input", SCRATCH_FILE("input.txt", "7 player 1 press break\n9 tap fire"));
    assert_contains(output, "the player broke it");
    assert_null(strstr(output, "pressed"));
    assert_null(strstr(output, " hash "));
}

static const char *with_map(int status, const char *map) {
    return probe(status, "--hash", "--worker-map", SCRATCH_FILE("map.json", map));
}

TEST(a_worker_map_changes_no_result) {
    uint64_t plain = hash_of(probe(0, "--hash"));
    assert_int_equal(
        hash_of(with_map(0, "{\"format\": 1, \"workers\": [{\"core\": 0}, {\"subsystems\": \"game\"},"
                            "{\"core\": 0, \"subsystems\": [\"dice\"]}]}")),
        plain);
}

TEST(a_bad_worker_map_gives_place_and_cause) {
    static const char *const cases[][2] = {
        {"{\"workers\": [{},\n{\"subsystems\": [\"dise\"]}]}", "map.json:2: workers[1].subsystems[0]: "},
        {"{\"workers\": [{\"subsystems\": [\"dise\"]}]}", "did you mean 'dice'? Valid: "},
        {"{\"workers\": [{\"subsystems\": \"dice\"}, {\"subsystems\": \"dice\"}]}",
         "expected each subsystem once"},
        {"{\"workers\": [{\"core\": 99999}]}", "workers[0].core is 99999; expected a whole number from 0 to"},
        {"{\"workers\": []}", "expected a list of 1 to 64 workers"},
        {"{\"threads\": []}", "unknown key 'threads'"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_contains(with_map(1, cases[i][0]), cases[i][1]);
}

TEST(a_bad_game_gives_status_1) {
    assert_contains(tandem(1, "run", IN_SCRATCH("absent"), "--headless"), "there is no game at");
    put_text("game.json", "{\n\"tick_rate\": 0}");
    assert_contains(tandem(1, "run", scratch, "--headless"), "game.json:2: tick_rate is 0; expected");
}

#if TANDEM_HAS_VIEW

TEST(a_refusal_in_the_view_is_reported_once) {
    put_text("game.json", "{\"c\": {\"sim\": [\"sim.c\"], \"view\": [\"view.c\"]}}");
    put_text("sim.c", "#include <tandem/tandem.h>\nbool td_game_declare(td_World *world) { return true; }\n");
    put_text("view.c", "#include <tandem/tandem.h>\n"
                       "bool td_game_frame(const td_Frame *frame, td_Canvas *canvas, void *state) {\n"
                       "return !td_get(frame->world, 0, TD_TRANSFORM); }\n");
    const char *output =
        tandem(0, "run", scratch, "--headless", "--ticks", "5", "--screenshot", IN_SCRATCH("a.png"));
    const char *warning =
        strstr(output, "a call in td_game_frame() was refused: the past does not hold td.Transform");
    assert_ok(warning);
    assert_null(strstr(warning + 1, "a call in"));
}

TEST(a_screenshot_needs_no_display_and_changes_no_result) {
    const char *picture = IN_SCRATCH("last frame.png");
    uint64_t plain = hash_of(probe(0, "--hash"));
    const char *output = probe(0, "--hash", "--screenshot", picture);
    assert_int_equal(hash_of(output), plain);
    assert_contains(output, "closed\n");
    char *png = tdi_file_read(picture, NULL);
    assert_ok(png);
    assert_memory_equal(png + 12, "IHDR\0\0\x01\x40\0\0\0\xb4", 12); // 320 by 180
    free(png);
    assert_contains(probe(1, "--screenshot", IN_SCRATCH("absent/a.png")), "absent/a.png");
}

TEST(drawing_that_cannot_be_done_is_explained) {
    assert_contains(tandem(1, "run", PROBE), "there is no display to open a window on; run with --headless");
}

#else

TEST(drawing_that_cannot_be_done_is_explained) {
    assert_contains(tandem(1, "run", PROBE), "built without the view");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_depends_on_seed_and_input_alone),
        SCRATCH_TEST(a_script_is_played),
        SCRATCH_TEST(the_users_locale_changes_nothing),
        SCRATCH_TEST(a_failed_tick_ends_a_headless_run),
        SCRATCH_TEST(a_worker_map_changes_no_result),
        SCRATCH_TEST(a_bad_worker_map_gives_place_and_cause),
        SCRATCH_TEST(a_bad_game_gives_status_1),
#if TANDEM_HAS_VIEW
        SCRATCH_TEST(a_refusal_in_the_view_is_reported_once),
        SCRATCH_TEST(a_screenshot_needs_no_display_and_changes_no_result),
#endif
        cmocka_unit_test(drawing_that_cannot_be_done_is_explained),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
