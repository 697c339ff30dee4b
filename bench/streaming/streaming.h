#pragma once

#include "base/assets/manager.h"
#include "base/core/text.h"
#include "harness.h"

#include <stdlib.h>

// The abort is never reached: it tells the analyser that a failure ends the program.
#define REQUIRE(call) ((call) ? (void)0 : (bench_require(false, "%s", td_error()), abort()))

// Into the game's folder.
void write_text(const char *folder, const char *name, const char *text);

// Cooks one file and all that it reaches, with no cache from before, and mounts that.
td_Assets *cook_afresh(const char *folder, const char *root, size_t budget);

void bench_walk(Bench *bench, const char *folder, bool of_maps);
