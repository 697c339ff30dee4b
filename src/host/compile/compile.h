// Compiles the C files of a game with $CC into a library, and loads it.
#pragma once

#include "base/core/text.h"
#include "base/platform/library.h"
#include "host/game/manifest.h"

typedef struct tdi_Compiled {
    tdi_Library *library; // null for a game without C
    char *image;          // the library's file
    size_t image_size;
    char path[TDI_MAX_PATH]; // that it was loaded from, which is gone if the cache could not keep it
    tdi_TextBuilder files;   // the game's sources and headers; each path ends with a zero byte
    size_t sim_length;       // of the part of `files` that is the simulation's, which comes first
} tdi_Compiled;

// Leaves out the view's files unless `with_view`. What the compiler says goes to the log. `threads` is as for
// td_jobs_create(), and 1 starts none. After a failure `files` has those that were reached; free it then too.
// Any thread.
bool tdi_compile_game(const tdi_Manifest *manifest, bool with_view, int threads, tdi_Compiled *compiled);
// Loads what another process has compiled and checked. `files` stays empty.
bool tdi_compiled_open(const tdi_Manifest *manifest, const char *path, tdi_Compiled *compiled);
void tdi_compiled_free(tdi_Compiled *compiled);

// Loads the library once more, with variables of its own.
tdi_Library *tdi_compiled_open_copy(const tdi_Compiled *compiled);
