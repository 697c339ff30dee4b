#include "sim/types/difference.h"

#include "sim/types/collection.h"
#include "sim/types/handle.h"
#include "sim/types/text_form.h"

#include <stdio.h>
#include <string.h>

// The two sides of a part that differs. Either may be null, for one that is absent.
typedef struct Part {
    const TypeInfo *type;
    const char *sides[2];
} Part;

static void keep(char *to, size_t capacity, tdi_TextBuilder *text) {
    const char *whole = text->failed ? "(out of memory)" : tdi_text_string(text);
    if (strlen(whole) < capacity)
        snprintf(to, capacity, "%s", whole);
    else
        snprintf(to, capacity, "%.*s...", (int)tdi_utf8_valid_length(whole, capacity - 4), whole);
    tdi_text_free(text);
}

static bool enter_record(Part *part, tdi_TextBuilder *path, const tdi_FieldFilter *filter) {
    for (const Field *field = part->type->fields; field < part->type->fields + part->type->count; field++) {
        Part inner = {field->type, {part->sides[0] + field->offset, part->sides[1] + field->offset}};
        if (tdi_value_equal(inner.type, inner.sides[0], inner.sides[1]) ||
            (filter && !filter->counts(part->type->name, field->name, filter->user)))
            continue;
        tdi_text_printf(path, "%s%s", path->length ? "." : "", field->name);
        *part = inner;
        return true;
    }
    return false;
}

// `width` is that of a grid, or 0.
static bool enter_items(Part *part, tdi_TextBuilder *path, const Sequence *a, const Sequence *b, int width) {
    const TypeInfo *element = part->type->element;
    int i = 0;
    while (i < a->count && i < b->count &&
           tdi_value_equal(element, tdi_at(a->items, i, element->size), tdi_at(b->items, i, element->size)))
        i++;
    if (width)
        tdi_text_printf(path, "[%d, %d]", i % width, i / width);
    else
        tdi_text_printf(path, "[%d]", i);
    *part = (Part){element,
                   {i < a->count ? tdi_at(a->items, i, element->size) : NULL,
                    i < b->count ? tdi_at(b->items, i, element->size) : NULL}};
    return true;
}

// The order of the keys is state too, so the entries are taken pair by pair.
static bool enter_map(Part *part, tdi_TextBuilder *path) {
    const TypeInfo *type = part->type;
    td_MapCursor a = {0}, b = {0};
    for (int i = 0;; i++) {
        bool has_a = tdi_map_next(type, (const void *)part->sides[0], &a);
        bool has_b = tdi_map_next(type, (const void *)part->sides[1], &b);
        if (!has_a && !has_b)
            return false;
        if (!has_a || !has_b || !tdi_value_equal(type->key, a.key, b.key)) {
            tdi_text_printf(path, "[key %d]", i);
            *part = (Part){type->key, {has_a ? a.key : NULL, has_b ? b.key : NULL}};
            return false;
        }
        if (type->element && !tdi_value_equal(type->element, a.value, b.value)) {
            tdi_text_append_char(path, '[');
            tdi_value_format(path, type->key, a.key);
            tdi_text_append_char(path, ']');
            *part = (Part){type->element, {a.value, b.value}};
            return true;
        }
    }
}

// Moves to the first thing within the part that differs. False if there is no going further.
static bool enter(Part *part, tdi_TextBuilder *path) {
    const TypeInfo *type = part->type;
    const void *a = part->sides[0], *b = part->sides[1];
    const td_Grid *grid_a = a, *grid_b = b;
    switch (type->kind) {
    case KIND_RECORD:
        return enter_record(part, path, NULL);
    case KIND_OPTIONAL:
        if (!*tdi_optional_flag(type, a) || !*tdi_optional_flag(type, b))
            return false;
        part->type = type->element;
        return true;
    case KIND_ARRAY:
        return enter_items(part, path, &(Sequence){(void *)a, type->count},
                           &(Sequence){(void *)b, type->count}, 0);
    case KIND_LIST:
        return enter_items(part, path, a, b, 0);
    case KIND_GRID:
        return grid_a->width == grid_b->width && grid_a->count == grid_b->count &&
               enter_items(part, path, a, b, grid_a->width);
    case KIND_SET:
    case KIND_MAP:
        return enter_map(part, path);
    default:
        return false;
    }
}

static void keep_side(char *to, size_t capacity, const Part *part, int side) {
    tdi_TextBuilder text = {td_system_allocator()};
    const td_Grid *grid = (const void *)part->sides[side];
    if (!part->sides[side])
        tdi_text_append(&text, "absent");
    else if (part->type->kind == KIND_GRID)
        tdi_text_printf(&text, "%d by %d cells", grid->width, grid->height);
    else
        tdi_value_format(&text, part->type, part->sides[side]);
    keep(to, capacity, &text);
}

bool tdi_value_difference(const TypeInfo *type, const void *a, const void *b, tdi_Difference *out) {
    return tdi_value_difference_among(type, a, b, NULL, out);
}

bool tdi_value_difference_among(const TypeInfo *type, const void *a, const void *b,
                                const tdi_FieldFilter *filter, tdi_Difference *out) {
    if ((a && b ? tdi_value_equal(type, a, b) : a == b) ||
        (filter && !filter->counts(type->name, NULL, filter->user)))
        return false;
    tdi_TextBuilder path = {td_system_allocator()};
    Part part = {type, {a, b}};
    if (filter && a && b && type->kind == KIND_RECORD && !enter_record(&part, &path, filter))
        return false;
    while (part.sides[0] && part.sides[1] && enter(&part, &path)) {
    }
    snprintf(out->type, sizeof out->type, "%s", type->name);
    out->part = part.type;
    keep(out->field, sizeof out->field, &path);
    for (int side = 0; side < 2; side++)
        keep_side(out->values[side], sizeof out->values[side], &part, side);
    return true;
}

void tdi_difference_append_path(tdi_TextBuilder *text, const tdi_Difference *difference) {
    bool dot = difference->type[0] && difference->field[0] && difference->field[0] != '[';
    tdi_text_printf(text, "%s%s%s", difference->type, dot ? "." : "", difference->field);
}

void tdi_difference_append(tdi_TextBuilder *text, const tdi_Difference *difference) {
    if (difference->entity)
        tdi_text_printf(text, "%s%s", HANDLE_TEXT(difference->entity),
                        difference->type[0] || difference->field[0] ? " " : "");
    tdi_difference_append_path(text, difference);
    tdi_text_printf(text, ": %s against %s", difference->values[0], difference->values[1]);
}
