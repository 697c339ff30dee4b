// Text in the engine's own font, which needs no file. Main thread only; it follows the rules of draw.h.
//
// Text is UTF-8, and '\n' starts a line. Broken UTF-8 and characters that the font lacks appear as a box.
// Text is always upright, and fitted to whole pixels. All digits are equally wide.
#pragma once

#include "tandem/canvas.h"

/// Which part of each line is at the position's x.
typedef enum td_Align {
    TD_ALIGN_LEFT,
    TD_ALIGN_CENTRE,
    TD_ALIGN_RIGHT,
} td_Align;

typedef struct td_TextStyle {
    float size;       ///< the height of a line, in the canvas's space; capitals are 0.56 of it; default 20
    td_Colour colour; ///< default white
    td_Align align;   ///< default TD_ALIGN_LEFT
    bool bold;        ///< default false
} td_TextStyle;

TD_API td_TextStyle td_text_defaults(void);

/// The top of the first line is at the position's y.
TD_API bool td_draw_text(td_Canvas *canvas, const char *text, td_Vec2 position, td_TextStyle style);

/// The widest line's width and the height of all lines, in the canvas's space; zero after a failure.
TD_API td_Vec2 td_text_measure(const td_Canvas *canvas, const char *text, td_TextStyle style);
