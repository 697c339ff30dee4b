// Virtual memory, libraries, other programs, the environment and the processor.
#include "base/scratch_folder.h"

#include "base/platform/cpu.h"
#include "base/platform/library.h"
#include "base/platform/process.h"
#include "base/platform/virtual_memory.h"

#include <stdio.h>

#ifdef LAUNCHER
static const bool EMULATED = true;
#else
static const bool EMULATED = false;
#define LAUNCHER
#endif

// More than a pipe holds.
enum {
    CHILD_PADDING = 300000,
    CHILD_STATUS = 42
};

TEST(memory_costs_only_once_used_and_comes_back_zeroed) {
    const size_t reserved = (size_t)1 << 32, used = 32 << 20, page = tdi_page_size();
    size_t before = tdi_resident_bytes();
    char *base = tdi_virtual_reserve(reserved);
    assert_ok(base);
    assert_int_equal((uintptr_t)base % page, 0);
    assert_in_range(tdi_resident_bytes(), 1, before + reserved / 4);
    assert_ok(tdi_virtual_commit(base, used));
    tdi_virtual_prefer_huge_pages(base, used);
    memset(base, 1, used);
    assert_true(tdi_resident_bytes() > before + used / 2);

    tdi_virtual_decommit(base, 0);
    tdi_virtual_decommit(base + page, page);
    assert_ok(tdi_virtual_commit(base, 3 * page));
    assert_memory_equal(base + page - 1, "\1\0", 2);
    assert_memory_equal(base + 2 * page - 1, "\0\1", 2);
    tdi_virtual_release(base, reserved);
    assert_refused(tdi_virtual_reserve((size_t)1 << 62), "cannot reserve 4611686018427387904 bytes");
}

TEST(a_library_loads_from_any_path) {
    size_t size;
    char *contents = tdi_file_read(PLUGIN_PATH, &size);
    const char *path = IN_SCRATCH("модуль" TDI_LIBRARY_SUFFIX);
    assert_ok(contents && tdi_file_write(path, contents, size));
    free(contents);
    tdi_Library *library = tdi_library_open(path);
    assert_ok(library);
    int (*twice)(int) = (int (*)(int))tdi_library_symbol(library, "plugin_double");
    assert_ok(twice);
    assert_int_equal(twice(21), 42);
    assert_refused(tdi_library_symbol(library, "plugin_halve"), "does not export plugin_halve");
    tdi_library_close(library);

    put_text("broken" TDI_LIBRARY_SUFFIX, "not a library");
    assert_refused(tdi_library_open(IN_SCRATCH("broken" TDI_LIBRARY_SUFFIX)), "broken" TDI_LIBRARY_SUFFIX);
    assert_refused(tdi_library_open(IN_SCRATCH("missing")), "cannot load");
}

static int act_as_child(char **arguments) {
    char variable[64];
    tdi_environment_get("TANDEM_TEST_VARIABLE", variable, sizeof variable);
    for (char **argument = arguments + 1; *argument; argument++)
        printf("[%s]", *argument);
    fflush(stdout);
    fprintf(stderr, "{%s %s}", variable, getchar() == EOF ? "no input" : "input");
    fflush(stderr);
    printf("%*s", CHILD_PADDING, "");
    return CHILD_STATUS;
}

TEST(a_program_gets_its_arguments_exactly) {
    char self[TDI_MAX_PATH];
    assert_ok(tdi_path_executable(self));
    assert_ok(tdi_environment_set("TANDEM_TEST_VARIABLE", "größe"));
    const char *arguments[] = {LAUNCHER self, "a b",     "",       "\"q\"",  "end\\", "\\\\\"",
                               "a\\b",        "$HOME;*", "%PATH%", "日本語", NULL};
    const char *expected = "[a b][][\"q\"][end\\][\\\\\"][a\\b][$HOME;*][%PATH%][日本語]{größe no input}";
    tdi_ProcessResult result;
    assert_ok(tdi_process_run(arguments, &result));
    assert_int_equal(result.status, CHILD_STATUS);
    assert_memory_equal(result.output, expected, strlen(expected));
    assert_int_equal(result.output_size, strlen(expected) + CHILD_PADDING);
    free(result.output);
}

TEST(a_missing_program_is_an_error) {
    // qemu cannot tell the parent why its child did not start.
    if (EMULATED)
        skip();
    tdi_ProcessResult result;
    assert_refused(tdi_process_run((const char *[]){"tandem-no-such-program", NULL}, &result),
                   "cannot run tandem-no-such-program");
    assert_null(result.output);
}

TEST(variables_are_set_read_and_removed) {
    char value[7];
    assert_ok(tdi_environment_set("TANDEM_TEST_VARIABLE", "値段"));
    assert_ok(tdi_environment_get("TANDEM_TEST_VARIABLE", value, 7));
    assert_string_equal(value, "値段");
    assert_refused(tdi_environment_get("TANDEM_TEST_VARIABLE", value, 6), "is 6 bytes long");
    assert_ok(tdi_environment_set("TANDEM_TEST_VARIABLE", NULL));
    assert_ok(tdi_environment_set("TANDEM_TEST_VARIABLE", NULL));
    assert_refused(tdi_environment_get("TANDEM_TEST_VARIABLE", value, 7), "TANDEM_TEST_VARIABLE is not set");
    assert_string_equal(value, "");
}

TEST(the_cache_folder_follows_the_environment) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_environment_set("XDG_CACHE_HOME", scratch) && tdi_environment_set("LOCALAPPDATA", scratch));
    assert_ok(tdi_path_user_cache(path));
    assert_string_equal(path, scratch);
    assert_ok(tdi_environment_set("XDG_CACHE_HOME", "relative") && tdi_environment_set("HOME", scratch));
    assert_ok(tdi_environment_set("LOCALAPPDATA", IN_SCRATCH(".cache")));
    assert_ok(tdi_path_user_cache(path));
    assert_string_equal(path, IN_SCRATCH(".cache"));
}

TEST(instruction_sets_form_a_ladder) {
    assert_true(tdi_cpu_has(TDI_CPU_SSE2) != tdi_cpu_has(TDI_CPU_NEON));
    assert_true(tdi_cpu_has(TDI_CPU_AVX2) <= tdi_cpu_has(TDI_CPU_SSE2));
    assert_true(tdi_cpu_has(TDI_CPU_AVX512) <= tdi_cpu_has(TDI_CPU_AVX2));
}

int main(int argc, char **argv) {
    if (argc > 1)
        return act_as_child(tdi_process_arguments(argv));
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(memory_costs_only_once_used_and_comes_back_zeroed),
        SCRATCH_TEST(a_library_loads_from_any_path),
        SCRATCH_TEST(a_program_gets_its_arguments_exactly),
        SCRATCH_TEST(a_missing_program_is_an_error),
        SCRATCH_TEST(variables_are_set_read_and_removed),
        SCRATCH_TEST(the_cache_folder_follows_the_environment),
        SCRATCH_TEST(instruction_sets_form_a_ladder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
