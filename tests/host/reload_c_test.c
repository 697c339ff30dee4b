#include "live.h"

// `calls` is state outside the world, which starts again with each version of the code.
#define SIM                                                                                                \
    "#include <tandem/tandem.h>\n"                                                                         \
    "#include \"parts/step.h\"\n"                                                                          \
    "typedef struct Count { int32_t value; } Count;\n"                                                     \
    "static td_Type count;\n"                                                                              \
    "static int calls;\n"                                                                                  \
    "static void run(td_World *world, const td_Batch *batch) {\n"                                          \
    "    td_print(world, \"%d %d\", ((Count *)td_singleton_mut(world, count))->value += STEP, ++calls);\n" \
    "}\n"                                                                                                  \
    "bool td_game_declare(td_World *world) {\n"                                                            \
    "    count = td_singleton(world, &(td_TypeDef){TD_STRUCT(Count, TD_FIELD(Count, value, TD_I32))});\n"  \
    "    return count && td_system(world, &(td_SystemDef){.name = \"count\", .run = run});\n"              \
    "}\n"

static void write_game(void) {
    save_by_rename("game.json", "{\"c\": {\"sim\": \"sim.c\"}}");
    save_by_rename("sim.c", SIM);
    save_by_rename("parts/step.h", "#define STEP 1\n");
}

TEST(a_header_is_compiled_in_the_background_and_keeps_the_world) {
    write_game();
    open_live(NULL);
    expect_one_load();
    assert_string_equal(next_frame(), "1 1");
    save_by_rename("parts/step.h", "#define STEP 10\n");
    while (!tdi_reloader_is_compiling(live.reloader) && live.now_ns < 1000 * TDI_SECOND_NS)
        assert_int_equal(tdi_reloader_poll(live.reloader, live.now_ns += 5000000), TDI_RELOAD_NONE);
    assert_string_equal(next_frame(), "2 2");
    expect_one_load();
    assert_string_equal(next_frame(), "12 1");
    assert_contains(live.log, "reloaded parts/step.h in ");

    save_by_rename("parts/step.h", "#define STEP 10\nint broken = ;\n");
    expect_failure("parts/step.h:2:");
    save_by_rename("parts/step.h", "#include \"more.h\" // which is yet to be written\n");
    expect_failure("more.h");
    save_by_rename("parts/more.h", "#define STEP 100\n");
    redate("parts");
    expect_one_load();
    assert_string_equal(next_frame(), "112 1");
}

TEST(lua_beside_c_reloads_without_the_compiler) {
    write_game();
    save_by_rename("sim.lua", "-- nothing yet\n");
    open_live(NULL);
    expect_one_load();
    next_frame();
    save_by_rename("sim.lua", "error('broken')\n");
    expect_failure("sim.lua:1: broken");
    // The version that failed has not touched the variables of the one that runs.
    td_engine_set_paused(live.engine, false);
    assert_string_equal(next_frame(), "2 2");
    save_by_rename("sim.lua", "local Count = td.type_find('Count')\n"
                              "td.system('show', function() print(Count.value * 10) end)\n");
    for (int i = 0; i < 100; i++) {
        tdi_reloader_poll(live.reloader, live.now_ns += 5000000);
        assert_false(tdi_reloader_is_compiling(live.reloader));
    }
    wait_ms(0);
    assert_string_equal(next_frame(), "30");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_header_is_compiled_in_the_background_and_keeps_the_world),
        LIVE_TEST(lua_beside_c_reloads_without_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
