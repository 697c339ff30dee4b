// The rewriter against plain LuaJIT. TANDEM_REWRITE_SEEDS=FIRST-LAST sets the seeds, for a long run.
#include "rewrite/engine_lua.h"
#include "script/kit.h"

static const char *seeds_or(const char *usual) {
    const char *seeds = getenv("TANDEM_REWRITE_SEEDS");
    return seeds ? seeds : IS_EMULATED ? "1-10" : usual;
}

TEST(random_programs_do_the_same_on_the_same_lines) {
    run_engine_lua("fuzz_meaning", seeds_or("1-400"));
}

TEST(damaged_programs_are_judged_as_luajit_judges_them) {
    run_engine_lua("fuzz_syntax", seeds_or("1-150"));
}

TEST(length_follows_from_the_contents) {
    run_engine_lua("fuzz_length", seeds_or("1-150"));
}

TEST(the_machines_lua_files_keep_their_meaning) {
    if (IS_EMULATED)
        skip();
    run_engine_lua("real_files", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_do_the_same_on_the_same_lines),
        cmocka_unit_test(damaged_programs_are_judged_as_luajit_judges_them),
        cmocka_unit_test(length_follows_from_the_contents),
        cmocka_unit_test(the_machines_lua_files_keep_their_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
