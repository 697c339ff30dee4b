#include "sim/types/from_data.h"

#include "sim/types/collection.h"
#include "sim/types/range.h"
#include "sim/types/text_form.h"
#include "tandem/maths.h"

#include <float.h>
#include <stdio.h>

// Where a value lies, for messages. Nothing is formatted until one is needed.
typedef struct Place Place;
struct Place {
    const Place *outer;
    const char *name; // null for an index
    int index;
    Range range;
};

static bool read_value(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, void *value,
                       const Place *place);

static void name_place(const Place *place, char *name, size_t size) {
    if (place->outer)
        name_place(place->outer, name, size);
    size_t used = strlen(name);
    if (place->name)
        snprintf(name + used, size - used, "%s%s", used ? "." : "", place->name);
    else
        snprintf(name + used, size - used, "[%d]", place->index);
}

static bool blame(const td_Data *data, const Place *place) {
    char name[200] = "";
    name_place(place, name, sizeof name);
    td_error_set("%s: %s", name, td_error());
    return tdi_data_blame(data);
}

// This thread's message says what was expected.
static bool refuse(const td_Data *data, const Place *place) {
    char name[200] = "", shown[TDI_DESCRIPTION_SIZE];
    name_place(place, name, sizeof name);
    td_error_set("%s is %s; expected %s", name, tdi_data_describe(data, shown), td_error());
    return tdi_data_blame(data);
}

#define EXPECTED(data, place, ...) (td_error_set(__VA_ARGS__) || refuse(data, place))

static bool check_range(const TypeInfo *type, const td_Data *data, const void *value, const Place *place) {
    Range range = place->range;
    double number = tdi_number_load(type, value);
    bool is_f32 = type->id == TD_F32;
    if (!range.limited || (number >= (is_f32 ? (float)range.least : range.least) &&
                           number <= (is_f32 ? (float)range.most : range.most)))
        return true;
    if (range.most > DBL_MAX)
        return EXPECTED(data, place, "%s or more", TDI_F64_TEXT(range.least));
    if (range.least < -DBL_MAX)
        return EXPECTED(data, place, "%s or less", TDI_F64_TEXT(range.most));
    return EXPECTED(data, place, "%s to %s", TDI_F64_TEXT(range.least), TDI_F64_TEXT(range.most));
}

static bool read_integer(const TypeInfo *type, const td_Data *data, void *value, const Place *place) {
    int64_t least;
    uint64_t most;
    tdi_integer_limits(type, &least, &most);
    double number = td_data_number(data, 0.5);
    bool is_whole = data->kind == TD_DATA_INTEGER ||
                    (number >= -0x1p53 && number <= 0x1p53 && number == (double)(int64_t)number);
    int64_t integer =
        is_whole ? td_data_integer(data, data->kind == TD_DATA_NUMBER ? (int64_t)number : 0) : 0;
    if (!is_whole || integer < least || (integer > 0 && (uint64_t)integer > most))
        return EXPECTED(data, place, "a whole number from %lld to %llu", (long long)least,
                        (unsigned long long)most);
    tdi_integer_store(type, value, integer);
    return check_range(type, data, value, place);
}

static bool read_float(const TypeInfo *type, const td_Data *data, void *value, const Place *place) {
    if (data->kind != TD_DATA_NUMBER && data->kind != TD_DATA_INTEGER)
        return EXPECTED(data, place, "a number");
    double number = td_data_number(data, 0), most = type->id == TD_F32 ? 0x1.fffffefp127 : DBL_MAX;
    if (!(number >= -most && number <= most))
        return EXPECTED(data, place, "a number that fits an %s", type->name);
    tdi_number_store(type, value, number);
    return check_range(type, data, value, place);
}

static bool read_enum(const TypeInfo *type, const td_Data *data, int32_t *value, const Place *place) {
    const char *name = td_data_text(data, "");
    for (int i = 0; i < type->count; i++) {
        if (strcmp(type->names[i], name) == 0) {
            *value = i;
            return true;
        }
    }
    td_error_set("a %s", type->name);
    tdi_error_add_choices(name, type->names, type->count);
    return refuse(data, place);
}

// "#rrggbb" or "#rrggbbaa".
static bool read_hex_colour(const td_Data *data, td_Colour *colour, const Place *place) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *text = td_data_text(data, "") + 1;
    size_t length = strspn(text, digits);
    if (text[length] || (length != 6 && length != 8))
        return EXPECTED(data, place, "a colour such as \"#ff8000\", \"#ff800080\" or [1, 0.5, 0]");
    int parts[4] = {[3] = length == 6 ? 255 : 0};
    for (size_t i = 0; i < length; i++)
        parts[i / 2] = parts[i / 2] * 16 + (int)(strchr(digits, text[i]) - digits) % 16;
    *colour =
        td_colour((float)parts[0] / 255, (float)parts[1] / 255, (float)parts[2] / 255, (float)parts[3] / 255);
    return true;
}

static bool read_tuple(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, char *value,
                       const Place *place) {
    bool is_opaque = type->id == TD_COLOUR && td_data_count(data) == 3;
    if (data->kind != TD_DATA_LIST || (td_data_count(data) != type->count && !is_opaque))
        return EXPECTED(data, place, "a list of %d numbers", type->count);
    if (is_opaque)
        ((td_Colour *)value)->a = 1;
    for (int i = 0; i < td_data_count(data); i++) {
        const Field *field = &type->fields[i];
        if (!read_value(reader, field->type, td_data_at(data, i), value + field->offset,
                        &(Place){place, field->name, .range = place->range}))
            return false;
    }
    return true;
}

static bool read_record(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, char *value,
                        const Place *place) {
    if (data->kind != TD_DATA_RECORD)
        return type->tuple ? read_tuple(reader, type, data, value, place)
                           : EXPECTED(data, place, "an object with its fields");
    for (int i = 0; i < td_data_count(data); i++) {
        const td_Data *member = td_data_at(data, i);
        const Field *field = tdi_record_field(type, td_data_key(member), strlen(td_data_key(member)));
        if (!field)
            return tdi_data_blame(member);
        if (!read_value(reader, field->type, member, value + field->offset,
                        &(Place){place, field->name, .range = type->tuple ? place->range : field->range}))
            return false;
    }
    return true;
}

// Into `count` values in a row.
static bool read_items(const tdi_DataReader *reader, const TypeInfo *element, const td_Data *data, int count,
                       void *items, const Place *place) {
    if (data->kind != TD_DATA_LIST || td_data_count(data) != count)
        return EXPECTED(data, place, "a list of %d", count);
    for (int i = 0; i < count; i++)
        if (!read_value(reader, element, td_data_at(data, i), tdi_at(items, (size_t)i, element->size),
                        &(Place){place, .index = i, .range = place->range}))
            return false;
    return true;
}

static bool read_sequence(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data,
                          void *value, const Place *place) {
    if (data->kind != TD_DATA_LIST)
        return EXPECTED(data, place, type->kind == KIND_GRID ? "a list of rows" : "a list");
    const TypeInfo *element = type->element;
    Sequence *list = value;
    int count = td_data_count(data), width = td_data_count(td_data_at(data, 0));
    tdi_sequence_free(element, list);
    if (type->kind == KIND_LIST)
        return (tdi_sequence_resize(reader->allocator, element, list, count) || blame(data, place)) &&
               read_items(reader, element, data, count, list->items, place);
    ((td_Grid *)value)->width = ((td_Grid *)value)->height = 0;
    if (!tdi_grid_resize(reader->allocator, element, value, width, width ? count : 0))
        return blame(data, place);
    for (int y = 0; y < count; y++)
        if (!read_items(reader, element, td_data_at(data, y), width,
                        width ? tdi_at(list->items, (size_t)y * (size_t)width, element->size) : NULL,
                        &(Place){place, .index = y, .range = place->range}))
            return false;
    return true;
}

// A member's name as a value of its own.
static td_Data *key_as_text(const td_Data *member, tdi_TextBuilder *room) {
    const char *key = td_data_key(member), *file = tdi_data_file(member);
    td_Data data = {TD_DATA_TEXT, .line = member->line, .offset = sizeof data,
                    .count = (uint32_t)strlen(key)};
    data.file = data.offset + data.count + 1;
    tdi_text_clear(room);
    tdi_text_append_n(room, (const char *)&data, sizeof data);
    tdi_text_append_n(room, key, data.count + 1);
    tdi_text_append(room, file);
    return room->failed ? NULL : (td_Data *)room->data;
}

static bool read_map(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, td_Map *map,
                     const Place *place) {
    if (data->kind != (type->element ? TD_DATA_RECORD : TD_DATA_LIST))
        return EXPECTED(data, place, type->element ? "an object" : "a list");
    tdi_map_clear(type, map);
    Sequence holder = {0};
    tdi_TextBuilder room = {td_system_allocator()};
    void *key = tdi_sequence_push(reader->allocator, type->key, &holder, NULL);
    if (!key)
        return blame(data, place);
    bool read = true;
    for (int i = 0; read && i < td_data_count(data); i++) {
        const td_Data *item = td_data_at(data, i), *name = type->element ? key_as_text(item, &room) : item;
        Place inner = {place, type->element ? td_data_key(item) : NULL, i};
        read = name && tdi_value_assign(reader->allocator, type->key, key, type->key->initial) &&
               read_value(reader, type->key, name, key, &inner) &&
               (!tdi_map_get(type, map, key) || EXPECTED(name, &inner, "each key once"));
        void *stored = read ? tdi_map_put(reader->allocator, type, map, key, NULL) : NULL;
        inner.range = place->range;
        read = stored && (!type->element || read_value(reader, type->element, item, stored, &inner));
    }
    tdi_text_free(&room);
    tdi_sequence_free(type->key, &holder);
    return read;
}

static bool read_text(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, void *value,
                      const Place *place) {
    const char *text = td_data_text(data, NULL);
    if (!text)
        return EXPECTED(data, place, "text in double quotes");
    if (type->kind == KIND_STRING_ID)
        *(td_StringId *)value = td_id(text);
    return type->kind == KIND_STRING_ID ||
           tdi_sequence_splice_text(reader->allocator, type, value, 0, text, strlen(text)) ||
           blame(data, place);
}

static bool check_kind(const TypeInfo *type, const td_Data *data, td_Asset asset, const Place *place) {
    if (tdi_asset_check_kind(type->assets, asset, place->range))
        return true;
    char name[200] = "";
    name_place(place, name, sizeof name);
    td_error_set("%s%s", name, td_error());
    return tdi_data_blame(data);
}

static bool read_reference(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data,
                           uint64_t *value, const Place *place) {
    *value = 0;
    if (data->kind == TD_DATA_NULL || !*td_data_text(data, "?"))
        return true;
    if (type->kind == KIND_ASSET)
        return reader->asset(data, value, reader->user) ? check_kind(type, data, *value, place)
                                                        : blame(data, place);
    if (!reader->entity)
        return EXPECTED(data, place, "null, as only a scene can name an entity");
    return reader->entity(data, value, reader->user) || blame(data, place);
}

// Text that stands for any other type is in that type's own text form.
static bool read_text_form(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data,
                           void *value, const Place *place) {
    const char *text = td_data_text(data, "");
    if (type->id == TD_COLOUR && *text == '#')
        return read_hex_colour(data, value, place);
    if (type->has_entity)
        return EXPECTED(data, place, "a list or an object");
    if (!tdi_value_parse(reader->allocator, type, text, value)) {
        if (tdi_kind_is_number(type->kind) || type->kind == KIND_BOOL)
            return EXPECTED(data, place,
                            type->kind == KIND_BOOL ? "true or false" : "a number that fits an %s",
                            type->name);
        return blame(data, place);
    }
    if (tdi_kind_is_number(type->kind))
        return check_range(type, data, value, place);
    for (const Field *part = type->fields; type->tuple && part < type->fields + type->count; part++)
        if (!check_range(part->type, data, (char *)value + part->offset, place))
            return false;
    return true;
}

static bool read_value(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, void *value,
                       const Place *place) {
    switch (type->kind) {
    case KIND_ENTITY:
    case KIND_ASSET:
        return read_reference(reader, type, data, value, place);
    case KIND_STRING_ID:
    case KIND_TEXT:
        return read_text(reader, type, data, value, place);
    case KIND_ENUM:
        return read_enum(type, data, value, place);
    case KIND_OPTIONAL:
        *tdi_optional_flag(type, value) = data->kind != TD_DATA_NULL;
        return data->kind == TD_DATA_NULL || read_value(reader, type->element, data, value, place);
    default:
        break;
    }
    if (data->kind == TD_DATA_TEXT)
        return read_text_form(reader, type, data, value, place);
    switch (type->kind) {
    case KIND_BOOL:
        *(bool *)value = td_data_bool(data, false);
        return data->kind == TD_DATA_BOOL || EXPECTED(data, place, "true or false");
    case KIND_FLOAT:
        return read_float(type, data, value, place);
    case KIND_RECORD:
        return read_record(reader, type, data, value, place);
    case KIND_ARRAY:
        return read_items(reader, type->element, data, type->count, value, place);
    case KIND_LIST:
    case KIND_GRID:
        return read_sequence(reader, type, data, value, place);
    case KIND_SET:
    case KIND_MAP:
        return read_map(reader, type, data, value, place);
    default:
        return read_integer(type, data, value, place);
    }
}

bool tdi_value_from_data(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data,
                         void *value) {
    return read_value(reader, type, data, value, &(Place){.name = type->name});
}

static bool read_or_keep(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data, void *value,
                         const Place *place) {
    _Alignas(16) char small[128];
    Sequence large = {0};
    bool is_small = !type->owns && type->size <= sizeof small;
    void *before = is_small ? memcpy(small, value, type->size)
                            : tdi_sequence_push(reader->allocator, type, &large, value);
    bool read = before && read_value(reader, type, data, value, place);
    if (before && !read)
        tdi_value_assign(reader->allocator, type, value, before);
    if (!is_small)
        tdi_sequence_free(type, &large);
    return read;
}

static bool read_path(const tdi_DataReader *reader, const TypeInfo *type, const char *path,
                      const td_Data *data, char *value, const Place *place) {
    if (!*path)
        return read_or_keep(reader, type, data, value, place);
    if (type->kind != KIND_RECORD) {
        td_error_set("it has no fields");
        return blame(data, place);
    }
    size_t length = strcspn(path, ".");
    const Field *field = tdi_record_field(type, path, length);
    return field ? read_path(reader, field->type, path + length + (path[length] == '.'), data,
                             value + field->offset,
                             &(Place){place, field->name, .range = type->tuple ? place->range : field->range})
                 : tdi_data_blame(data);
}

bool tdi_field_from_data(const tdi_DataReader *reader, const TypeInfo *type, const char *path,
                         const td_Data *data, void *value) {
    const char *dot = strchr(type->name, '.'); // files write the engine's types without "td."
    return read_path(reader, type, path, data, value, &(Place){.name = dot ? dot + 1 : type->name});
}
