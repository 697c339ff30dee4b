// Draws the dropdown: the scrollback, the line with the run's status, and the candidates below.
#include "host/console/view/state.h"

#include "host/console/view/rows.h"
#include "tandem/clock.h"
#include "tandem/draw.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define DROP_SECONDS 0.14f
#define SHARE_OF_SCREEN 0.55f
#define CANDIDATE_ROWS 4
#define HINT "help lists the commands, Tab completes"

static const td_Colour panel_colour = {0.045f, 0.055f, 0.08f, 0.94f}, line_colour = {0.1f, 0.12f, 0.17f, 1},
                       accent_colour = {0.36f, 0.7f, 1, 1}, faint_colour = {0.5f, 0.56f, 0.66f, 1},
                       typed_colour = {1, 1, 1, 1}, chosen_colour = {0.18f, 0.36f, 0.6f, 1};

static const td_Colour tone_colours[] = {
    [TDI_TONE_ANSWER] = {0.9f, 0.92f, 0.96f, 1}, [TDI_TONE_ECHO] = {0.45f, 0.75f, 1, 1},
    [TDI_TONE_PRINT] = {0.62f, 0.84f, 0.66f, 1}, [TDI_TONE_NOTE] = {0.6f, 0.65f, 0.74f, 1},
    [TDI_TONE_WARNING] = {1, 0.8f, 0.4f, 1},     [TDI_TONE_ERROR] = {1, 0.48f, 0.48f, 1},
};

typedef struct Layout {
    tdi_Typesetter setter;
    float width, margin, row;
    float top, line_top, bottom;
    int rows; // of the scrollback
} Layout;

static void fill(const Layout *layout, td_Vec2 corner, td_Vec2 size, float rounding, td_Colour colour) {
    td_draw_rounded_box(layout->setter.canvas, td_vec2_add(corner, td_vec2_scale(size, 0.5f)), size, 0,
                        rounding, colour);
}

static void write_text(const Layout *layout, const char *text, float x, float y, td_Colour colour) {
    tdi_typeset_plain(&layout->setter, text, strlen(text), (td_Vec2){x, y}, colour);
}

static float width_of(const Layout *layout, const char *text) {
    return tdi_typeset_width(&layout->setter, text, strlen(text));
}

// 0 for a line that is not kept.
static int wrap_line(tdi_Dropdown *dropdown, const Layout *layout, uint64_t line, tdi_Rows *rows,
                     tdi_Tone *tone) {
    if (!tdi_scrollback_copy(&dropdown->scrollback, line, rows->text, tone))
        return 0;
    tdi_rows_wrap(&layout->setter, rows);
    return rows->count;
}

static int count_rows(tdi_Dropdown *dropdown, const Layout *layout, uint64_t line) {
    return wrap_line(dropdown, layout, line, &(tdi_Rows){0}, &(tdi_Tone){0});
}

// Goes back by so many rows, as far as there are any, and returns how many that was.
static int go_back(tdi_Dropdown *dropdown, const Layout *layout, tdi_Scroll *scroll, int rows) {
    int moved = 0;
    for (; moved < rows; moved++) {
        if (scroll->hidden_rows + 1 < count_rows(dropdown, layout, scroll->line)) {
            scroll->hidden_rows++;
        } else if (count_rows(dropdown, layout, scroll->line - 1)) {
            scroll->line--;
            scroll->hidden_rows = 0;
        } else {
            break;
        }
    }
    return moved;
}

static void move_scroll(tdi_Dropdown *dropdown, const Layout *layout, uint64_t first, uint64_t end) {
    tdi_Scroll *scroll = &dropdown->scroll;
    if (!scroll->is_held || scroll->line < first) {
        scroll->line = scroll->is_held ? first : end - 1;
        scroll->hidden_rows = 0;
    }
    int rows = (int)scroll->wanted;
    scroll->wanted -= (float)rows;
    go_back(dropdown, layout, scroll, rows);
    // The oldest row goes no lower than the top.
    tdi_Scroll top = *scroll;
    int onwards = (rows < 0 ? -rows : 0),
        gap = layout->rows - 1 - go_back(dropdown, layout, &top, layout->rows - 1);
    for (onwards = gap > onwards ? gap : onwards; onwards > 0; onwards--) {
        if (scroll->hidden_rows > 0)
            scroll->hidden_rows--;
        else if (scroll->line + 1 < end)
            scroll->hidden_rows = count_rows(dropdown, layout, ++scroll->line) - 1;
    }
    scroll->is_held = scroll->hidden_rows > 0 || scroll->line + 1 < end;
    scroll->page_rows = layout->rows > 1 ? layout->rows - 1 : 1;
}

static void draw_scrollback(tdi_Dropdown *dropdown, const Layout *layout) {
    uint64_t first, end = tdi_scrollback_span(&dropdown->scrollback, &first);
    const tdi_Scroll *scroll = &dropdown->scroll;
    if (first == end) {
        dropdown->scroll = (tdi_Scroll){0};
        return;
    }
    move_scroll(dropdown, layout, first, end);
    float y = layout->line_top - layout->margin / 2;
    int left = layout->rows, hidden = scroll->hidden_rows;
    tdi_Rows rows;
    tdi_Tone tone;
    for (uint64_t line = scroll->line; left > 0 && wrap_line(dropdown, layout, line, &rows, &tone); line--) {
        for (int row = rows.count - 1 - hidden; row >= 0 && left > 0; row--, left--) {
            y -= layout->row;
            tdi_rows_draw(&layout->setter, &rows, row, (td_Vec2){layout->margin, y}, tone_colours[tone]);
        }
        hidden = 0;
    }
    if (!scroll->is_held)
        return;
    float thumb = 2 * layout->row, track = layout->line_top - layout->top - thumb - 8;
    float share = (float)(scroll->line - first) / (float)(end - first);
    fill(layout, (td_Vec2){layout->width - 8, layout->top + 4 + track * share}, (td_Vec2){4, thumb}, 2,
         faint_colour);
}

// Returns where it begins.
static float draw_status(const Layout *layout, const td_Frame *frame, float y) {
    char status[96];
    double speed = td_engine_speed(frame->engine);
    bool is_paused = td_engine_paused(frame->engine), has_speed = !is_paused && speed != 1;
    snprintf(status, sizeof status, "%s%s%stick %" PRIu64, has_speed ? "speed " : "",
             is_paused   ? "paused"
             : has_speed ? TDI_F64_TEXT(speed)
                         : "",
             is_paused || has_speed ? ",  " : "", td_tick(frame->world));
    float x = layout->width - layout->margin - width_of(layout, status);
    write_text(layout, status, x, y, is_paused ? tone_colours[TDI_TONE_WARNING] : faint_colour);
    return x;
}

// A long line scrolls, so that the cursor is in sight. Returns where the word with the candidates begins.
static float draw_line(const tdi_Dropdown *dropdown, const Layout *layout, const td_Frame *frame) {
    const tdi_Line *line = &dropdown->prompt.line;
    const char *label = tdi_prompt_label(&dropdown->prompt);
    float y = roundf((layout->line_top + layout->bottom - layout->setter.style.size) / 2);
    float left = layout->margin + width_of(layout, label) + 2, x = left;
    float right = layout->width > 24 * layout->row ? draw_status(layout, frame, y) : layout->width;
    right -= layout->margin;
    size_t first = line->cursor, end = line->cursor;
    while (first > 0 && x + 2 * layout->row < right) {
        size_t before = tdi_line_before(line, first);
        x += tdi_typeset_width(&layout->setter, line->text + before, first - before);
        first = before;
    }
    for (float used = x; end < line->length && used + layout->row < right;) {
        size_t after = tdi_line_after(line, end);
        used += tdi_typeset_width(&layout->setter, line->text + end, after - end);
        end = after;
    }
    write_text(layout, label, layout->margin, y, accent_colour);
    tdi_typeset_plain(&layout->setter, line->text + first, end - first, (td_Vec2){left, y}, typed_colour);
    if (!line->length && strcmp(label, "> ") == 0 && left + width_of(layout, HINT) < right)
        write_text(layout, HINT, left + 6, y, (td_Colour){0.36f, 0.41f, 0.5f, 1});
    if (fmodf(dropdown->idle_seconds, 1) < 0.6f)
        fill(layout, (td_Vec2){roundf(x), y}, (td_Vec2){2, layout->setter.style.size}, 0, accent_colour);
    size_t word = dropdown->prompt.completion.start;
    return left + (word > first && word <= end
                       ? tdi_typeset_width(&layout->setter, line->text + first, word - first)
                       : 0);
}

// In pages, of which the one with the chosen candidate shows.
static void draw_candidates(const tdi_Prompt *prompt, const Layout *layout, float word_x) {
    const tdi_Completion *completion = &prompt->completion;
    int count = completion->candidates.count;
    float cell = 0, pad = layout->margin / 2;
    for (int i = 0; i < count; i++)
        cell = fmaxf(cell, width_of(layout, tdi_completion_at(completion, i)->text) + 3 * pad);
    int rows = count < CANDIDATE_ROWS ? count : CANDIDATE_ROWS;
    int page = rows * (int)fmaxf(1, (layout->width - 2 * layout->margin) / cell);
    int first = prompt->chosen > 0 ? prompt->chosen / page * page : 0;
    int shown = count - first < page ? count - first : page, columns = (shown + rows - 1) / rows;
    td_Vec2 size = {(float)columns * cell + pad, (float)(rows + (count > page)) * layout->row + 2 * pad};
    td_Vec2 corner = {fmaxf(pad, fminf(word_x - 2 * pad, layout->width - pad - size.x)), layout->bottom + 6};
    fill(layout, corner, size, 6, line_colour);
    for (int i = 0; i < shown; i++) {
        int column = i / rows;
        td_Vec2 at = {corner.x + pad + (float)column * cell,
                      corner.y + pad + (float)(i % rows) * layout->row};
        if (first + i == prompt->chosen)
            fill(layout, at, (td_Vec2){cell - pad, layout->row}, 4, chosen_colour);
        write_text(layout, tdi_completion_at(completion, first + i)->text, at.x + pad, at.y,
                   tone_colours[TDI_TONE_ANSWER]);
    }
    char range[64];
    snprintf(range, sizeof range, "%d to %d of %d", first + 1, first + shown, count);
    if (count > page)
        write_text(layout, range, corner.x + 2 * pad, corner.y + pad + (float)rows * layout->row,
                   faint_colour);
}

static Layout lay_out(td_Canvas *canvas, float drop) {
    td_Vec2 screen = td_canvas_size(canvas);
    float size = roundf(td_clampf(screen.y / 36, 14, 26)), margin = roundf(size * 0.7f);
    Layout layout = {tdi_typesetter(canvas, size, screen.x - 2 * margin), screen.x, margin, size + 1};
    float line_height = layout.row + margin;
    layout.rows = (int)fmaxf(1, (screen.y * SHARE_OF_SCREEN - line_height - margin) / layout.row);
    float height = (float)layout.rows * layout.row + margin + line_height;
    layout.top = -roundf(height * (1 - drop) * (1 - drop));
    layout.bottom = layout.top + height;
    layout.line_top = layout.bottom - line_height;
    return layout;
}

void tdi_dropdown_draw(tdi_Dropdown *dropdown, const td_Frame *frame, td_Canvas *canvas) {
    dropdown->drop =
        td_clampf(dropdown->drop + (dropdown->is_open ? frame->dt : -frame->dt) / DROP_SECONDS, 0, 1);
    dropdown->idle_seconds += frame->dt;
    if (dropdown->drop == 0)
        return;
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    td_canvas_set_blend(canvas, TD_BLEND_OVER);
    Layout layout = lay_out(canvas, dropdown->drop);
    td_DrawBox shadow = {
        {layout.width / 2, layout.bottom}, {layout.width + 64, 16}, {0, 0, 0, 0.5f}, .blur = 16};
    td_draw_boxes(canvas, &shadow, 1);
    fill(&layout, (td_Vec2){0, layout.top}, (td_Vec2){layout.width, layout.line_top - layout.top}, 0,
         panel_colour);
    fill(&layout, (td_Vec2){0, layout.line_top}, (td_Vec2){layout.width, layout.bottom - layout.line_top}, 0,
         line_colour);
    fill(&layout, (td_Vec2){0, layout.bottom}, (td_Vec2){layout.width, 2}, 0, accent_colour);
    draw_scrollback(dropdown, &layout);
    float word_x = draw_line(dropdown, &layout, frame);
    if (dropdown->is_open && dropdown->prompt.completion.candidates.count)
        draw_candidates(&dropdown->prompt, &layout, word_x);
}
