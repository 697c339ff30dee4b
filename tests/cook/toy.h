// A rule for ".toy" files, whose lines each make one call of rule.h. The main product, of TD_ASSET_BYTES, is
// the source followed by what the calls gave.
#pragma once

#include "cook/kit.h"

// A game that has the rule, and one for ".raw" files that spends no time on compressing them.
TestGame *toy_game(void);

// What the last toy_cook() compiled, sorted, each followed by a space.
const char *toy_compiled(void);
bool toy_cook(TestGame *game, const char *roots);

const char *toy_text(const TestGame *game, const char *path);

// Incompressible, and decided by the seed.
void toy_write_noise(TestGame *game, const char *path, size_t size, uint64_t seed);

// Has each cook write a pack; the path lasts as long as the game.
const char *toy_set_out(TestGame *game, const char *name);
void assert_same_file(const char *path, const char *other);

// Of all the files in a folder and below it.
uint64_t folder_size(const char *folder);

extern tdi_Rule toy_rule;

// If it is not null, it is called before each line.
extern void (*toy_hook)(const char *path);
