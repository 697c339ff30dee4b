#include "sim/types/decode.h"

#include "sim/types/collection.h"

#include <string.h>

static bool read_values(Decoder *decoder, const Conversion *plan, void *values, int count);

bool tdi_decoder_lose(Decoder *decoder, const Conversion *plan, LossKind kind, int count,
                      StoredText example) {
    if (decoder->losses && count)
        tdi_loss_note(decoder->losses,
                      (Loss){kind, decoder->site, plan->from->name, plan->to->name, .count = count},
                      example.chars, example.length);
    return false;
}

static void lose(Decoder *decoder, const Conversion *plan, LossKind kind, int count) {
    tdi_decoder_lose(decoder, plan, kind, count, (StoredText){0});
}

static bool is_nan(const uint8_t *bytes, size_t size) {
    float narrow;
    double wide;
    if (size == sizeof narrow) {
        memcpy(&narrow, bytes, sizeof narrow);
        return __builtin_isnan(narrow);
    }
    memcpy(&wide, bytes, sizeof wide);
    return __builtin_isnan(wide);
}

// Whether bytes that are a type's own can be taken as they are: no NaN, and bools and enums in range.
static bool is_sound(const Conversion *plan, const uint8_t *first, size_t stride, int count) {
    const TypeInfo *type = plan->to;
    bool sound = true;
    if (!plan->checked)
        return true;
    if (type->kind == KIND_RECORD) {
        for (int i = 0; i < type->count; i++)
            sound = sound && is_sound(plan->fields[i], first + type->fields[i].offset, stride, count);
    } else if (type->kind == KIND_ARRAY) {
        for (int i = 0; i < count; i++)
            sound = sound && is_sound(plan->element, first + i * stride, type->element->size, type->count);
    } else if (type->kind == KIND_FLOAT) {
        for (int i = 0; i < count; i++)
            sound &= !is_nan(first + i * stride, type->size);
    } else if (type->kind == KIND_BOOL) {
        for (int i = 0; i < count; i++)
            sound &= first[i * stride] <= 1;
    } else {
        for (int i = 0; i < count; i++) {
            uint32_t index;
            memcpy(&index, first + i * stride, sizeof index);
            sound &= index < plan->from->count;
        }
    }
    return sound;
}

static void read_record(Decoder *decoder, const Conversion *plan, char *value) {
    const StoredType *from = plan->from;
    const TypeInfo *to = plan->to;
    Site outer = decoder->site;
    for (uint32_t i = 0; i < from->count; i++) {
        const Field *field = plan->fields[i] ? &to->fields[plan->matches[i]] : NULL;
        if (!to->tuple)
            decoder->site = (Site){outer.root, to->name, field ? field->name : from->fields[i].name};
        if (field) {
            read_values(decoder, plan->fields[i], value + field->offset, 1);
        } else {
            tdi_skip_values(&decoder->reader, from->fields[i].type, 1);
            lose(decoder, plan, to->tuple ? LOSS_ELEMENTS : LOSS_FIELD, 1);
        }
    }
    decoder->site = outer;
}

// The number of elements that follow. A null entity is none.
static int read_extent(Reader *reader, const Conversion *plan, int *width) {
    static const td_Entity null;
    *width = 0;
    if (plan->single && plan->from->kind == KIND_ENTITY && reader->end - reader->at >= (int)sizeof null &&
        memcmp(reader->at, &null, sizeof null) == 0) {
        tdi_reader_take(reader, sizeof null);
        return 0;
    }
    if (plan->single || plan->from->kind == KIND_RECORD)
        return plan->single ? 1 : (int)plan->from->count;
    return tdi_read_extent(reader, plan->from, width);
}

// Gives a list or grid `count` default elements, and returns how many a row of any kind has room for.
static int make_room(Decoder *decoder, const TypeInfo *type, void *row, int count, int width, char **items) {
    *items = row;
    if (type->kind != KIND_LIST && type->kind != KIND_GRID)
        return type->count < count ? type->count : count;
    Sequence *list = row;
    tdi_sequence_free(type->element, list);
    decoder->reader.failed = decoder->reader.failed ||
                             !tdi_sequence_reserve(decoder->collections, type->element, list, count) ||
                             !tdi_sequence_resize(decoder->collections, type->element, list, count);
    if (type->kind == KIND_GRID) {
        td_Grid *grid = row;
        grid->width = list->count && width ? width : list->count;
        grid->height = grid->width ? list->count / grid->width : 0;
    }
    *items = list->items;
    return list->count;
}

// Reads `count` elements, of which there is room for `kept`.
static bool read_elements(Decoder *decoder, const Conversion *plan, void *items, int kept, int count) {
    bool given = kept && read_values(decoder, plan->element, items, kept);
    tdi_skip_values(&decoder->reader, plan->element->from, count - kept);
    lose(decoder, plan, LOSS_ELEMENTS, count - kept);
    return given;
}

static void read_row(Decoder *decoder, const Conversion *plan, const TypeInfo *type, void *row, int count,
                     int width) {
    char *items;
    int kept = make_room(decoder, type, row, count, width, &items);
    read_elements(decoder, plan, items, kept, count);
}

static void read_grid_into_rows(Decoder *decoder, const Conversion *plan, void *value) {
    const TypeInfo *row = plan->to->element;
    int width, count = tdi_read_extent(&decoder->reader, plan->from, &width);
    int height = width ? count / width : 0;
    char *rows;
    int kept = make_room(decoder, plan->to, value, height, 0, &rows);
    for (int y = 0; y < kept; y++)
        read_row(decoder, plan, row, tdi_at(rows, y, row->size), width, 0);
    read_elements(decoder, plan, NULL, 0, (height - kept) * width);
}

// The grid is as wide as the shortest row, so that it has no more cells than the bytes do.
static void read_rows_into_grid(Decoder *decoder, const Conversion *plan, void *value) {
    const StoredType *row = plan->from->element;
    int unused, height = tdi_read_extent(&decoder->reader, plan->from, &unused), width = 0;
    Reader ahead = decoder->reader;
    for (int y = 0; y < height; y++) {
        int length = tdi_read_extent(&ahead, row, &unused);
        tdi_skip_values(&ahead, row->element, length);
        width = !y || length < width ? length : width;
    }
    if ((int64_t)width * height > TD_MAX_ELEMENTS)
        tdi_reader_damaged(&decoder->reader, "a grid would have too many cells");
    char *cells;
    make_room(decoder, plan->to, value, decoder->reader.failed ? 0 : width * height, width, &cells);
    for (int y = 0; y < height && !decoder->reader.failed; y++) {
        int length = tdi_read_extent(&decoder->reader, row, &unused);
        read_elements(decoder, plan, width ? tdi_at(cells, (size_t)y * width, plan->to->element->size) : NULL,
                      width, length);
    }
}

// Returns whether it was put in. `key` is an initialised value to work in.
static bool read_entry(Decoder *decoder, const Conversion *plan, void *container, void *key) {
    Reader *reader = &decoder->reader;
    const StoredType *held = plan->from->kind == KIND_MAP ? plan->from->element : NULL;
    const TypeInfo *to = plan->to;
    bool wanted = read_values(decoder, plan->key, key, 1);
    if (held && !plan->element) {
        const uint8_t *flag = reader->at;
        tdi_skip_values(reader, held, 1);
        wanted = wanted && !reader->failed && (held->kind != KIND_BOOL || *flag);
        lose(decoder, plan, LOSS_ENTRIES, held->kind != KIND_BOOL);
    } else if (held && !wanted) {
        tdi_skip_values(reader, held, 1);
    }
    if (!wanted || reader->failed)
        return false;
    void *value = to->key ? tdi_map_put(decoder->collections, to, container, key, NULL)
                          : tdi_sequence_push(decoder->collections, to->element, container, key);
    reader->failed = !value;
    if (value && plan->element)
        read_values(decoder, plan->element, value, 1);
    else if (value && to->kind == KIND_MAP && to->element->kind == KIND_BOOL)
        *(bool *)value = true;
    return value;
}

static void read_keyed(Decoder *decoder, const Conversion *plan, void *container) {
    Reader *reader = &decoder->reader;
    const TypeInfo *key = plan->key->to;
    int width, count = read_extent(reader, plan, &width), put = 0;
    if (plan->to->key)
        tdi_map_clear(plan->to, container);
    else
        tdi_sequence_free(key, container);
    Sequence holder = {0};
    for (int i = 0; i < count && !reader->failed; i++) {
        reader->failed = !tdi_sequence_push(decoder->collections, key, &holder, NULL);
        if (reader->failed)
            break;
        put += read_entry(decoder, plan, container, holder.items);
        tdi_sequence_remove(key, &holder, 0, 1);
    }
    tdi_sequence_free(key, &holder);
    lose(decoder, plan, LOSS_KEYS, put - ((Sequence *)container)->count);
}

static bool read_optional(Decoder *decoder, const Conversion *plan, void *value) {
    int width;
    bool present = plan->from->kind != KIND_OPTIONAL || tdi_read_extent(&decoder->reader, plan->from, &width);
    bool given = present && read_values(decoder, plan->element, value, 1);
    if (plan->route == ROUTE_FROM_OPTIONAL)
        return given;
    *tdi_optional_flag(plan->to, value) = given;
    return true;
}

static bool read_value(Decoder *decoder, const Conversion *plan, void *value) {
    int width, count;
    switch (plan->route) {
    case ROUTE_NONE:
        tdi_skip_values(&decoder->reader, plan->from, 1);
        lose(decoder, plan, LOSS_RETYPED, 1);
        return false;
    case ROUTE_SCALAR:
        return tdi_decode_scalar(decoder, plan, value);
    case ROUTE_INTO_OPTIONAL:
    case ROUTE_FROM_OPTIONAL:
        return read_optional(decoder, plan, value);
    case ROUTE_FIRST:
        count = read_extent(&decoder->reader, plan, &width);
        return read_elements(decoder, plan, value, count > 0, count);
    case ROUTE_RECORD:
        read_record(decoder, plan, value);
        break;
    case ROUTE_ROW:
        count = read_extent(&decoder->reader, plan, &width);
        read_row(decoder, plan, plan->to, value, count, width);
        break;
    case ROUTE_KEYED:
        read_keyed(decoder, plan, value);
        break;
    case ROUTE_GRID_TO_ROWS:
        read_grid_into_rows(decoder, plan, value);
        break;
    case ROUTE_ROWS_TO_GRID:
        read_rows_into_grid(decoder, plan, value);
        break;
    }
    return true;
}

static bool read_values(Decoder *decoder, const Conversion *plan, void *values, int count) {
    Reader *reader = &decoder->reader;
    size_t size = plan->to->size;
    if (reader->failed || !plan->from->least_size)
        return !reader->failed;
    if (plan->verbatim) {
        const uint8_t *bytes = tdi_reader_take(reader, count * size);
        if (!bytes)
            return false;
        if (is_sound(plan, bytes, size, count)) {
            memcpy(values, bytes, count * size);
            return true;
        }
        reader->at = bytes;
    }
    bool given = false;
    td_Grid nothing = {0}; // a tag has no memory
    for (int i = 0; i < count && !reader->failed; i++)
        given = read_value(decoder, plan, size ? tdi_at(values, i, size) : &nothing);
    return given;
}

bool tdi_decode(Decoder *decoder, StoredType *stored, const TypeInfo *type, void *values, int count) {
    const Conversion *plan = decoder->reader.failed ? NULL : tdi_conversion(decoder->temporary, stored, type);
    decoder->reader.failed = !plan;
    decoder->site = (Site){stored, type->name};
    return plan && count && read_values(decoder, plan, values, count);
}
