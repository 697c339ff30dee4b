#pragma once

#include "base/assets/manager.h"
#include "base/core/text.h"
#include "harness.h"

#define REQUIRE(call) bench_require(call, "%s", td_error())

// Into the game's folder.
void write_text(const char *folder, const char *name, const char *text);

// Cooks one file and all that it reaches, with no cache from before, and mounts that.
td_Assets *cook_afresh(const char *folder, const char *root, size_t budget);

void bench_walk(Bench *bench, const char *folder, bool of_maps);
