#include "base/assets/manager.h"
#include "sim/types/collection.h"
#include "sim/types/handle.h"
#include "sim/types/text_form.h"

#include <stdio.h>
#include <string.h>

char *tdi_handle_format(td_Entity entity, char text[HANDLE_TEXT_SIZE]) {
    if (entity)
        snprintf(text, HANDLE_TEXT_SIZE, "#%u.%u", tdi_handle_index(entity), tdi_handle_generation(entity));
    else
        snprintf(text, HANDLE_TEXT_SIZE, "#0");
    return text;
}

static void format_quoted(tdi_TextBuilder *text, const char *chars, size_t length) {
    tdi_text_append_char(text, '"');
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        int size = tdi_utf8_decode(chars + at, length - at, &code);
        if (size && (code == '"' || code == '\\'))
            tdi_text_printf(text, "\\%c", (char)code);
        else if (size && (code == '\n' || code == '\t'))
            tdi_text_append(text, code == '\n' ? "\\n" : "\\t");
        else if (!size || code < ' ' || code == 0x7f)
            tdi_text_printf(text, "\\x%02x", (unsigned char)chars[at]);
        else
            tdi_text_append_n(text, chars + at, size);
        at += size ? size : 1;
    }
    tdi_text_append_char(text, '"');
}

static void format_string_id(tdi_TextBuilder *text, td_StringId id, unsigned words) {
    const char *name = !id ? "" : words & TEXT_NAMES ? td_id_text(id) : NULL;
    if (name && td_id_hash(name, strlen(name)) == id)
        format_quoted(text, name, strlen(name));
    else
        tdi_text_printf(text, "$%llx", (unsigned long long)id);
}

static void format_asset(tdi_TextBuilder *text, const td_Assets *assets, td_Asset id) {
    const char *path = tdi_assets_exact_path(assets, id);
    if (path)
        format_quoted(text, path, strlen(path));
    else
        tdi_text_printf(text, "@%llx", (unsigned long long)id);
}

static void format(tdi_TextBuilder *text, const TypeInfo *type, const void *value, unsigned words);

static void format_record(tdi_TextBuilder *text, const TypeInfo *type, const char *value, unsigned words) {
    tdi_text_append_char(text, type->tuple ? '<' : '{');
    for (int i = 0; i < type->count; i++) {
        tdi_text_append(text, i ? ", " : "");
        if (!type->tuple)
            tdi_text_printf(text, "%s: ", type->fields[i].name);
        format(text, type->fields[i].type, value + type->fields[i].offset, words);
    }
    tdi_text_append_char(text, type->tuple ? '>' : '}');
}

static void format_elements(tdi_TextBuilder *text, const TypeInfo *element, const void *items, int count,
                            unsigned words) {
    tdi_text_append_char(text, '[');
    for (int i = 0; i < count; i++) {
        tdi_text_append(text, i ? ", " : "");
        format(text, element, tdi_at(items, i, element->size), words);
    }
    tdi_text_append_char(text, ']');
}

static void format_sequence(tdi_TextBuilder *text, const TypeInfo *type, const Sequence *list,
                            unsigned words) {
    int count = tdi_sequence_count(type, list);
    if (count < 0) {
        text->failed = true;
    } else if (type->kind == KIND_TEXT) {
        format_quoted(text, list->items, count);
    } else if (type->kind == KIND_LIST) {
        format_elements(text, type->element, list->items, count, words);
    } else {
        int width = ((const td_Grid *)list)->width;
        tdi_text_append_char(text, '[');
        for (int first = 0; first < count; first += width) {
            tdi_text_append(text, first ? ", " : "");
            format_elements(text, type->element, tdi_at(list->items, first, type->element->size), width,
                            words);
        }
        tdi_text_append_char(text, ']');
    }
}

static void format_map(tdi_TextBuilder *text, const TypeInfo *type, const td_Map *map, unsigned words) {
    tdi_text_append_char(text, type->element ? '{' : '[');
    const char *separator = "";
    for (td_MapCursor entry = {0}; tdi_map_next(type, map, &entry); separator = ", ") {
        tdi_text_append(text, separator);
        format(text, type->key, entry.key, words);
        if (type->element) {
            tdi_text_append(text, ": ");
            format(text, type->element, entry.value, words);
        }
    }
    tdi_text_append_char(text, type->element ? '}' : ']');
}

static void format_integer(tdi_TextBuilder *text, const TypeInfo *type, int64_t integer, unsigned words) {
    if (type->kind == KIND_BOOL)
        tdi_text_append(text, integer ? "true" : "false");
    else if (type->kind == KIND_ENUM && integer >= 0 && integer < type->count)
        tdi_text_append(text, type->names[integer]);
    else if (type->kind == KIND_ENTITY)
        tdi_text_append(text, HANDLE_TEXT((td_Entity)integer));
    else if (type->kind == KIND_ASSET)
        format_asset(text, words & TEXT_PATHS ? type->assets : NULL, (td_Asset)integer);
    else if (type->kind == KIND_STRING_ID)
        format_string_id(text, (td_StringId)integer, words);
    else if (type->kind == KIND_UNSIGNED)
        tdi_text_printf(text, "%llu", (unsigned long long)integer);
    else
        tdi_text_printf(text, "%lld", (long long)integer);
}

static void format(tdi_TextBuilder *text, const TypeInfo *type, const void *value, unsigned words) {
    switch (type->kind) {
    case KIND_FLOAT:
        if (type->size == sizeof(float))
            tdi_text_append_f32(text, *(const float *)value);
        else
            tdi_text_append_f64(text, *(const double *)value);
        break;
    case KIND_RECORD:
        format_record(text, type, value, words);
        break;
    case KIND_OPTIONAL:
        if (*tdi_optional_flag(type, value))
            format(text, type->element, value, words);
        else
            tdi_text_append(text, "nil");
        break;
    case KIND_ARRAY:
        format_elements(text, type->element, value, type->count, words);
        break;
    case KIND_TEXT:
    case KIND_LIST:
    case KIND_GRID:
        format_sequence(text, type, value, words);
        break;
    case KIND_SET:
    case KIND_MAP:
        format_map(text, type, value, words);
        break;
    default:
        format_integer(text, type, tdi_integer_load(type, value), words);
    }
}

void tdi_value_format(tdi_TextBuilder *text, const TypeInfo *type, const void *value) {
    format(text, type, value, TEXT_NAMES | TEXT_PATHS);
}

void tdi_value_format_with(tdi_TextBuilder *text, const TypeInfo *type, const void *value, unsigned words) {
    format(text, type, value, words);
}
