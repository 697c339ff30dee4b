// A temporary folder for each test, with a space and several scripts in its name.
#pragma once

#include "support/test.h"

#include "base/platform/file.h"

static char scratch[TDI_MAX_PATH];

static inline int make_scratch(void **state __attribute__((unused))) {
    return !tdi_folder_make_temporary("tandem тест 試験 🎲", scratch);
}

static inline int remove_scratch(void **state __attribute__((unused))) {
    return !tdi_folder_remove(scratch);
}

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)

static inline char *scratch_path(char path[TDI_MAX_PATH], const char *name) {
    assert_ok(tdi_path_format(path, "%s/%s", scratch, name));
    return path;
}

// A path in the folder, valid to the end of the enclosing block.
#define IN_SCRATCH(name) scratch_path((char[TDI_MAX_PATH]){0}, name)

// Writes a file, and makes the folders above it.
static inline void put_text(const char *name, const char *text) {
    char *path = IN_SCRATCH(name), *slash = strrchr(path, '/');
    *slash = 0;
    assert_ok(tdi_folder_make(path));
    *slash = '/';
    assert_ok(tdi_file_write(path, text, strlen(text)));
}

// As put_text(), and gives the file's path as IN_SCRATCH() does.
#define SCRATCH_FILE(name, text) (put_text(name, text), IN_SCRATCH(name))
