// Saves files in the scratch folder as editors do. Each save has a later date than the last, however coarse
// the system's clock.
#pragma once

#include "base/scratch_folder.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

static inline void redate(const char *name) {
    static time_t date = 1000000000;
    date++;
    assert_int_equal(utimensat(AT_FDCWD, IN_SCRATCH(name), (struct timespec[]){{date}, {date}}, 0), 0);
}

static inline void save_by_rename(const char *name, const char *text) {
    put_text(name, text);
    redate(name);
}

// Leaves the file open for writing.
static inline FILE *begin_saving(const char *name, const char *text) {
    FILE *file = fopen(IN_SCRATCH(name), "we");
    assert_ok(file);
    assert_true(fputs(text, file) >= 0 && fflush(file) == 0);
    redate(name);
    return file;
}

static inline void end_saving(FILE *file, const char *name, const char *text) {
    assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
    redate(name);
}

static inline void save_in_place(const char *name, const char *text) {
    end_saving(begin_saving(name, ""), name, text);
}
