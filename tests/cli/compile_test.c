#include "command.h"

#include "base/platform/process.h"
#include "base/scratch_folder.h"
#include "tandem/jobs.h"

#include <stdio.h>

// `body` is on line 6 of sim.c, inside td_game_declare().
static void write_game(const char *include, const char *body) {
    char text[2000];
    snprintf(text, sizeof text,
             "#include <tandem/tandem.h>\n#include <math.h>\n#include <stdio.h>\n#include %s\n"
             "bool td_game_declare(td_World *world) {\n%s\nreturn true;\n}\n",
             include, body);
    put_text("sim.c", text);
    put_text("game.json", "{\"c\": {\"sim\": [\"sim.c\"]}}");
}

static const char *play(int status) {
    return tandem(status, "run", scratch, "--headless", "--ticks", "1");
}

static const char *play_with(const char *variable, const char *value, int status) {
    char before[TDI_MAX_PATH];
    assert_ok(tdi_environment_get(variable, before, sizeof before) && tdi_environment_set(variable, value));
    const char *output = play(status);
    assert_ok(tdi_environment_set(variable, before));
    return output;
}

static int count_files(const char *folder) {
    tdi_FolderList list;
    assert_ok(tdi_folder_list(folder, &list));
    int count = list.count;
    tdi_folder_list_free(&list);
    return count;
}

// Only a compilation shows the warning.
TEST(the_cache_follows_sources_headers_and_flags) {
    put_text("word.h", "#ifndef WORD\n#define WORD \"one\"\n#endif\n");
    write_game("\"word.h\"", "int idle; puts(WORD);");
    assert_contains(play(0), "unused variable");
    assert_string_equal(play(0), "one\n");
    put_text("word.h", "#ifndef WORD\n#define WORD \"two\"\n#endif\n");
    assert_contains(play(0), "two\n");
    assert_contains(play_with("CC", TANDEM_COMPILER " '-DWORD=\"three four\"'", 0), "three four\n");
    assert_contains(play_with("CC", TANDEM_COMPILER " -fno-common", 0), "unused variable");
    assert_string_equal(play(0), "two\n");
    assert_int_equal(count_files(scratch), 3); // so a read-only folder will do
}

TEST(a_cache_that_cannot_be_written_is_done_without) {
    write_game("<stdlib.h>", "puts(\"fine\");");
    assert_string_equal(play_with("XDG_CACHE_HOME", IN_SCRATCH("sim.c"), 0), "fine\n");
}

static void play_range(int begin, int end, void *user) {
    (void)user;
    for (int i = begin; i < end; i++)
        assert_string_equal(play(0), "together\n");
}

TEST(runs_may_share_a_cold_cache) {
    write_game("<stdlib.h>", "puts(\"together\");");
    td_Jobs *jobs = td_jobs_create(4);
    assert_ok(jobs && td_parallel_for(jobs, 4, 1, play_range, NULL));
    td_jobs_destroy(jobs);
}

// Fused, the product would keep its last bit and give 2^-24.
TEST(the_deterministic_flags_beat_those_of_cc) {
    write_game(
        "<limits.h>",
        "volatile float x = 1 + 0x1p-12f, y = 1 + 0x1p-11f, tiny = 0x1p-140f; volatile int n = INT_MAX;"
        "int m = n; printf(\"%d %d %d %d\", (char)-1 < 0, m + 1 < m, x * x - y == 0, tiny * 2 > 0);");
    assert_string_equal(
        play_with("CC", TANDEM_COMPILER " -w -funsigned-char -ffast-math -ffp-contract=fast -flto", 0),
        "1 1 1 1");
}

TEST(a_compile_error_gives_place_and_cause) {
    write_game("<stdlib.h>", "td_spwan(world, 0);");
    const char *output = play(1);
    assert_contains(output, "sim.c:6:");
    assert_contains(output, "td_spwan");
    assert_contains(output, "sim.c does not compile");
    write_game("\"absent.h\"", "");
    assert_contains(play(1), "absent.h");
    assert_contains(play_with("CC", "no-such-compiler", 1), "install it or set CC");
    assert_contains(play_with("CC", "false", 1), "false --version gave status 1");
}

TEST(what_depends_on_the_machine_is_refused_by_name) {
    write_game("<stdlib.h>\n#include <time.h>", "int a[2] = {rand(), (int)time(NULL)}; qsort(a, 2, sizeof "
                                                "*a, (int (*)(const void *, const void *))puts);\n"
                                                "printf(\"%f %f %Lf\", sinf(1), pow(a[0], 2), expl(0));");
    for (int again = 0; again < 2; again++) {
        const char *output = play(1);
        assert_contains(
            output,
            "the simulation calls rand(), whose numbers are not part of the world; use td_random_for()");
        assert_contains(output, "calls time(), which reads a real clock");
        assert_contains(output, "calls qsort(), ");
        assert_contains(
            output, "calls sinf(), whose last bits differ between C libraries; use td_sin() or td_sinf()");
        assert_contains(output, "calls pow(), ");
        assert_contains(output, "calls expl(), ");
        assert_contains(output, "sim.c:");
    }
}

TEST(exact_maths_and_the_games_own_names_are_allowed) {
    write_game(
        "<stddef.h>",
        "int times(int); volatile float x = 6.25f; printf(\"%d\", times((int)floorf(fmodf(sqrtf(x), 3))));");
    put_text("times.c", "int times(int n) { return 21 * n; }");
    put_text("game.json", "{\"c\": {\"sim\": [\"sim.c\", \"times.c\"]}}");
    assert_string_equal(play(0), "42");
}

TEST(the_simulation_cannot_use_the_view) {
    write_game("<stdlib.h>", "int zoom(void); zoom();");
    put_text("view.c", "int zoom(void) { return 2; }");
    put_text("game.json", "{\"c\": {\"sim\": [\"sim.c\"], \"view\": [\"view.c\"]}}");
    assert_contains(
        play(1),
        "'zoom' is defined neither by the engine nor by the files that game.json lists under \"sim\"");
#if TANDEM_HAS_VIEW
    const char *drawing[] = {"run", scratch,        "--headless",        "--ticks",
                             "1",   "--screenshot", IN_SCRATCH("a.png"), NULL};
    assert_contains(run_tandem(1, drawing), "the simulation uses 'zoom', which belongs to the view's");
    write_game("<stdlib.h>", "");
    put_text("game.json", "{\"c\": {\"sim\": [\"sim.c\"], \"view\": [\"view.c\"]}}");
    assert_contains(run_tandem(1, drawing), "no file under \"view\" defines td_game_frame()");
#endif
}

TEST(entry_points_must_exist_and_succeed) {
    write_game("<stdlib.h>", "return td_system(world, &(td_SystemDef){0});");
    assert_contains(play(1), "td_game_declare() failed: ");
    write_game("<stdlib.h>", "return false;");
    assert_contains(play(1), "it left no message");
    put_text("sim.c", "int main(void) { return 0; }");
    assert_contains(play(1), "no file under \"sim\" defines bool td_game_declare");
}

TEST(a_refusal_that_a_game_ignores_is_reported) {
    write_game("<stdlib.h>", "td_despawn(world, 0);");
    assert_contains(play(1),
                    "td_game_declare() went on after a call was refused: td_despawn: entity #0 is null");
    write_game("<stdlib.h>", "td_despawn(world, 0); td_error_clear();");
    assert_string_equal(play(0), "");
    write_game("<stdlib.h>",
               "td_BatchFunction rule; return td_system(world, &(td_SystemDef){\"rule\", rule}); }\n"
               "void rule(td_World *w, const td_Batch *b) { td_despawn(w, 0); td_despawn(w, 0); }\n"
               "bool rest(void) {");
    assert_string_equal(play(0),
                        "warning: tick 1, system 'rule': td_despawn: entity #0 is null, so nothing was "
                        "changed. This is said once a system\n");
}

TEST(a_limit_of_game_json_holds) {
    write_game("<stdlib.h>", "return td_spawn_many(world, 0, 11, NULL);");
    put_text("game.json", "{\"limits\": {\"entities\": 10}, \"c\": {\"sim\": [\"sim.c\"]}}");
    assert_contains(play(1), "10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_cache_follows_sources_headers_and_flags),
        SCRATCH_TEST(a_cache_that_cannot_be_written_is_done_without),
        SCRATCH_TEST(runs_may_share_a_cold_cache),
        SCRATCH_TEST(the_deterministic_flags_beat_those_of_cc),
        SCRATCH_TEST(a_compile_error_gives_place_and_cause),
        SCRATCH_TEST(what_depends_on_the_machine_is_refused_by_name),
        SCRATCH_TEST(exact_maths_and_the_games_own_names_are_allowed),
        SCRATCH_TEST(the_simulation_cannot_use_the_view),
        SCRATCH_TEST(entry_points_must_exist_and_succeed),
        SCRATCH_TEST(a_refusal_that_a_game_ignores_is_reported),
        SCRATCH_TEST(a_limit_of_game_json_holds),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
