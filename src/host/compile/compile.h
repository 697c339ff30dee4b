// Compiles the C files of a game with $CC into a library, and loads it.
#pragma once

#include "base/platform/library.h"
#include "host/game/manifest.h"

// Leaves out the view's files unless `with_view`. What the compiler says goes to the log. `threads` is as for
// td_jobs_create(), and 1 starts none.
tdi_Library *tdi_compile_game(const tdi_Manifest *manifest, bool with_view, int threads);
