// What the window shows over a game.
#pragma once

#include "host/reload/excerpt.h"
#include "tandem/canvas.h"
#include "tandem/text.h"

// Covers the top of the window with the message, the lines that it points at, and what the player can do.
void tdi_draw_failure(td_Canvas *canvas, const char *message, const tdi_Excerpt *excerpt);

// One line in the bottom right corner. `opacity` is 0 to 1; `lift` is the height of what it must clear.
void tdi_draw_notice(td_Canvas *canvas, const char *text, float opacity, float lift);

// Copies the text with the line breaks that keep it within `width`.
void tdi_wrap_text(const td_Canvas *canvas, const char *text, td_TextStyle style, float width, char *out,
                   size_t capacity);
