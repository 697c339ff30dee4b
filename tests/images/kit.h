// What the tests of pictures share: memory and a folder that end with each test, and pictures to try.
#pragma once

#include "base/core/text.h"
#include "support/fuzz.h"
#include "support/reference.h"

extern td_Allocator *arena;
extern char folder[TDI_MAX_PATH];
extern td_Random draws;

int open_kit(void **state);
int close_kit(void **state);
#define KIT_TEST(name) cmocka_unit_test_setup_teardown(name, open_kit, close_kit)

// In the folder. It lasts for the test.
const char *path_of(const char *name);

// 0 up to but not including `count`.
int draw(int count);

// A copy with a few bytes changed, and sometimes cut short, in a block of just its size. free() it.
uint8_t *mutate(const void *bytes, size_t *size);

// `colour` is 0xAABBGGRR, here and below.
tdi_Pixels plain_pixels(int width, int height, uint32_t colour);
void fill_pixels(const tdi_Pixels *pixels, int x, int y, int width, int height, uint32_t colour);

// Opaque.
tdi_Pixels noisy_pixels(int width, int height);
