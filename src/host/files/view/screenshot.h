#pragma once

#include "view/window.h"

// Writes the last frame that was rendered as a PNG.
bool tdi_window_screenshot(tdi_Window *window, const char *path);
