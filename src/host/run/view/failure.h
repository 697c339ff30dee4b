// What the window shows over a game that has failed.
#pragma once

#include "tandem/canvas.h"

void tdi_draw_failure(td_Canvas *canvas, const char *message);
