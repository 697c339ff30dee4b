// An offscreen canvas for each test program, and checks of the pixels drawn on it.
#pragma once

#include "support/test.h"
#include "tandem/draw.h"
#include "view/window.h"

#define WIDTH 160
#define HEIGHT 120

#define WHITE ((td_Colour){1, 1, 1, 1})
#define RED ((td_Colour){1, 0, 0, 1})
#define GREEN ((td_Colour){0, 1, 0, 1})
#define BLUE ((td_Colour){0, 0, 1, 1})

extern tdi_Window *window;
extern td_Canvas *screen;
extern uint8_t picture[HEIGHT][WIDTH][4];

// For cmocka_run_group_tests().
int open_canvas(void **state);
int close_canvas(void **state);

// Starts a frame in screen space, with the default camera.
void begin(void);

// Ends the frame and fills `picture`.
void finish(void);

// Each part may be off by 1, for the driver's rounding.
#define assert_pixel(x, y, red, green, blue) check_pixel(x, y, (int[]){red, green, blue}, __LINE__)
void check_pixel(int x, int y, const int expected[3], int line);

// The sum of the red parts, in whole pixels.
double ink(void);

// Compares red with the share of 16 by 16 samples of each pixel that are inside. `tolerance` is for one
// pixel, from 0 to 1; the total must be within 1%.
typedef bool Inside(double x, double y);
void assert_covers(Inside *inside, double tolerance);
