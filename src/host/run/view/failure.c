#include "host/run/view/failure.h"

#include "tandem/draw.h"
#include "tandem/text.h"

#include <stdio.h>
#include <string.h>

#define MARGIN 24

// Turns spaces into line ends so that no line of two words is wider than `width`.
static void wrap(const td_Canvas *canvas, char *text, td_TextStyle style, float width) {
    char *line = text, *last_space = NULL;
    for (char *end = text; *end;) {
        end += 1 + strcspn(end + 1, " \n");
        char next = *end;
        *end = '\0';
        if (last_space && td_text_measure(canvas, line, style).x > width) {
            *last_space = '\n';
            line = last_space + 1;
        }
        *end = next;
        last_space = next == ' ' ? end : NULL;
        if (next == '\n')
            line = end + 1;
    }
}

void tdi_draw_failure(td_Canvas *canvas, const char *message) {
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    float width = td_canvas_size(canvas).x;
    td_TextStyle style = td_text_defaults();
    char text[TD_MAX_ERROR + 100];
    snprintf(text, sizeof text, "%s\n\nThe game is paused. F5 tries again, and Escape quits.", message);
    wrap(canvas, text, style, width - 2 * MARGIN);
    td_Vec2 size = {width, td_text_measure(canvas, text, style).y + 2 * MARGIN};
    td_draw_box(canvas, td_vec2_scale(size, 0.5f), size, 0, (td_Colour){0.45f, 0.05f, 0.08f, 1});
    td_draw_text(canvas, text, (td_Vec2){MARGIN, MARGIN}, style);
}
