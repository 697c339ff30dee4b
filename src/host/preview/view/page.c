#include "host/preview/view/page.h"

#include "base/assets/kinds/sound.h"
#include "base/assets/kinds/tree.h"
#include "tandem/draw.h"
#include "tandem/text.h"

#include <stdio.h>

#define MAX_ROWS 100000
#define MAX_CELL_BYTES 200
#define MARGIN 16.0f
#define BYTES_A_ROW 16

static const td_Colour ink = {0.88f, 0.9f, 0.94f, 1}, accent = {0.45f, 0.75f, 1, 1},
                       stripe = {1, 1, 1, 0.04f};

static td_TextStyle style_of(bool is_heading) {
    return (td_TextStyle){TDI_PAGE_LINE - 2, is_heading ? accent : ink, .bold = is_heading};
}

// Into the last row. Only its first line is shown.
static bool add_cell(tdi_Page *page, int column, const char *text, bool is_heading) {
    size_t length = strcspn(text, "\r\n");
    length = tdi_utf8_valid_length(text, length < MAX_CELL_BYTES ? length : MAX_CELL_BYTES);
    tdi_PageCell cell = {tdi_arena_copy(&page->arena, text, length), page->rows - 1, column, is_heading};
    return column >= TDI_PAGE_COLUMNS || (cell.text && td_array_push(&page->cells, &cell));
}

static bool add_value(tdi_Page *page, int column, const td_Data *value) {
    char described[TDI_DESCRIPTION_SIZE];
    return add_cell(page, column, td_data_text(value, tdi_data_describe(value, described)), false);
}

static bool is_flat(const td_Data *data) {
    for (int i = 0; i < td_data_count(data); i++)
        if (td_data_count(td_data_at(data, i)))
            return false;
    return true;
}

static bool is_rows(const td_Data *data) {
    for (int i = 0; i < td_data_count(data); i++)
        if (td_data_kind(td_data_at(data, i)) != TD_DATA_RECORD || !is_flat(td_data_at(data, i)))
            return false;
    return td_data_count(data) > 0;
}

// The names of the rows' members, each after the one that it first follows.
static int find_columns(const td_Data *rows, const char *names[TDI_PAGE_COLUMNS]) {
    int count = 0;
    for (int i = 0; i < td_data_count(rows) && i < MAX_ROWS; i++) {
        const td_Data *row = td_data_at(rows, i);
        for (int k = 0, next = 0; k < td_data_count(row) && count < TDI_PAGE_COLUMNS - 1; k++, next++) {
            const char *name = td_data_key(td_data_at(row, k));
            int found = 0;
            while (found < count && strcmp(names[found], name) != 0)
                found++;
            if (found < count) {
                next = found;
                continue;
            }
            memmove(&names[next + 1], &names[next], (size_t)(count++ - next) * sizeof *names);
            names[next] = name;
        }
    }
    return count;
}

static const char *label_of(const td_Data *holder, int index, char number[TDI_NUMBER_SIZE]) {
    const char *key = td_data_key(td_data_at(holder, index));
    return key ? key : tdi_format_f64(index + 1, number);
}

static bool lay_out_rows(tdi_Page *page, const td_Data *rows) {
    const char *names[TDI_PAGE_COLUMNS];
    int count = find_columns(rows, names);
    bool ok = ++page->rows;
    for (int k = 0; k < count; k++)
        ok = ok && add_cell(page, k + 1, names[k], true);
    for (int i = 0; ok && i < td_data_count(rows) && page->rows < MAX_ROWS; i++) {
        page->rows++;
        ok = add_cell(page, 0, label_of(rows, i, (char[TDI_NUMBER_SIZE]){0}), true);
        for (int k = 0; k < count; k++) {
            const td_Data *value = td_data_member(td_data_at(rows, i), names[k]);
            ok = ok && (!value || add_value(page, k + 1, value));
        }
    }
    snprintf(page->caption, sizeof page->caption, "%d rows, %d columns", td_data_count(rows), count);
    return ok;
}

static bool lay_out_tree(tdi_Page *page, const td_Data *data, int depth) {
    bool ok = true;
    for (int i = 0; ok && i < td_data_count(data) && page->rows < MAX_ROWS; i++) {
        const td_Data *item = td_data_at(data, i);
        char label[MAX_CELL_BYTES];
        snprintf(label, sizeof label, "%*s%s", 4 * depth, "", label_of(data, i, (char[TDI_NUMBER_SIZE]){0}));
        page->rows++;
        ok = add_cell(page, 0, label, true) &&
             (td_data_count(item) ? lay_out_tree(page, item, depth + 1) : add_value(page, 1, item));
    }
    return ok;
}

static bool lay_out_table(tdi_Page *page, const td_Data *root) {
    if (is_rows(root))
        return lay_out_rows(page, root);
    tdi_data_describe(root, page->caption);
    return lay_out_tree(page, root, 0);
}

static bool lay_out_bytes(tdi_Page *page, const char *bytes, size_t size) {
    bool ok = true, is_text = tdi_utf8_valid_length(bytes, strlen(bytes)) == size;
    for (size_t at = 0; ok && at < size && page->rows < MAX_ROWS;) {
        char number[TDI_NUMBER_SIZE];
        page->rows++;
        snprintf(number, sizeof number, is_text ? "%zu" : "%06zx", is_text ? (size_t)page->rows : at);
        ok = add_cell(page, 0, number, true) && (!is_text || add_cell(page, 1, bytes + at, false));
        at += is_text ? strcspn(bytes + at, "\n") + 1 : 0;
        for (int i = 1; !is_text && i <= BYTES_A_ROW && at < size; i++, at++) {
            snprintf(number, sizeof number, "%02x", (uint8_t)bytes[at]);
            ok = ok && add_cell(page, i, number, false);
        }
    }
    snprintf(page->caption, sizeof page->caption, "%zu bytes, included as they are", size);
    return ok;
}

static void place_columns(tdi_Page *page, const td_Canvas *canvas) {
    float widths[TDI_PAGE_COLUMNS] = {0};
    for (int i = 0; i < page->cells.count; i++) {
        const tdi_PageCell *cell = td_array_at(&page->cells, i);
        float width = td_text_measure(canvas, cell->text, style_of(cell->is_heading)).x + MARGIN;
        widths[cell->column] = td_maxf(widths[cell->column], width);
    }
    page->starts[0] = MARGIN;
    for (int i = 0; i < TDI_PAGE_COLUMNS; i++)
        page->starts[i + 1] = page->starts[i] + widths[i];
}

bool tdi_page_open(tdi_Page *page, const tdi_Subject *subject, const td_Canvas *canvas) {
    *page =
        (tdi_Page){tdi_arena(TDI_MAX_COOKING_MEMORY), td_array(td_system_allocator(), sizeof(tdi_PageCell))};
    const tdi_Asset *asset = tdi_assets_need(subject->assets, subject->id, subject->kind);
    if (!asset)
        return false;
    if (subject->kind == TD_ASSET_SOUND) {
        const tdi_SoundNote *note = tdi_sound_note(asset->entry);
        uint64_t milliseconds = (uint64_t)note->frames * 1000 / note->rate;
        snprintf(page->caption, sizeof page->caption, "%s s, %u Hz, %s",
                 TDI_F64_TEXT((double)milliseconds / 1000), note->rate,
                 note->channels == 1 ? "mono" : "stereo");
        return true;
    }
    bool laid = subject->kind == TD_ASSET_TABLE ? lay_out_table(page, tdi_tree_root(asset->bytes))
                                                : lay_out_bytes(page, asset->bytes, asset->size);
    place_columns(page, canvas);
    return laid;
}

void tdi_page_close(tdi_Page *page) {
    if (!page->cells.allocator)
        return;
    td_array_free(&page->cells);
    tdi_arena_free(&page->arena);
    *page = (tdi_Page){0};
}

static void draw_wave(const tdi_Asset *sound, td_Canvas *canvas) {
    const tdi_SoundNote *note = tdi_sound_note(sound->entry);
    const int16_t *samples = sound->bytes;
    td_Vec2 screen = td_canvas_size(canvas);
    int width = (int)(screen.x - 2 * MARGIN);
    float band = (screen.y - 4 * MARGIN) / (float)note->channels, scale = 0.47f * band / INT16_MAX;
    for (uint32_t channel = 0; channel < note->channels; channel++) {
        float middle = MARGIN + band * ((float)channel + 0.5f);
        td_draw_box(canvas, td_vec2(screen.x / 2, middle), td_vec2((float)width, 0.94f * band), 0, stripe);
        for (int x = 0; x < width && note->frames; x++) {
            size_t frame = (size_t)x * note->frames / (size_t)width;
            size_t last = (size_t)(x + 1) * (note->frames - 1) / (size_t)width;
            float low = INT16_MAX, high = INT16_MIN;
            do {
                low = td_minf(low, samples[frame * note->channels + channel]);
                high = td_maxf(high, samples[frame * note->channels + channel]);
            } while (frame++ < last);
            td_draw_box(canvas, td_vec2(MARGIN + (float)x + 0.5f, middle - (low + high) / 2 * scale),
                        td_vec2(1, (high - low) * scale + 1), 0, accent);
        }
    }
}

void tdi_page_draw(const tdi_Page *page, const tdi_Subject *subject, td_Canvas *canvas, td_Vec2 *scroll) {
    const tdi_Asset *sound =
        subject->kind == TD_ASSET_SOUND ? tdi_assets_need(subject->assets, subject->id, subject->kind) : NULL;
    if (sound)
        draw_wave(sound, canvas);
    td_Vec2 screen = td_canvas_size(canvas);
    scroll->x = td_clampf(scroll->x, 0, td_maxf(0, page->starts[TDI_PAGE_COLUMNS] - screen.x));
    scroll->y = td_clampf(scroll->y, 0, td_maxf(0, (float)(page->rows + 3) * TDI_PAGE_LINE - screen.y));
    for (int i = 0; i < page->cells.count; i++) {
        const tdi_PageCell *cell = td_array_at(&page->cells, i);
        float top = MARGIN + (float)cell->row * TDI_PAGE_LINE - scroll->y;
        if (top < -TDI_PAGE_LINE || top > screen.y)
            continue;
        if (cell->column == 0 && cell->row % 2)
            td_draw_box(canvas, td_vec2(screen.x / 2, top + TDI_PAGE_LINE / 2),
                        td_vec2(screen.x, TDI_PAGE_LINE), 0, stripe);
        td_draw_text(canvas, cell->text, td_vec2(page->starts[cell->column] - scroll->x, top),
                     style_of(cell->is_heading));
    }
}
