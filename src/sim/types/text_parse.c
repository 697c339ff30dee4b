#include "base/assets/manager.h"
#include "sim/types/collection.h"
#include "sim/types/handle.h"
#include "sim/types/text_form.h"

#include <string.h>

// Each function reads over an initialised value. On failure `at` is where the fault lies.
typedef struct Parser {
    td_Allocator *allocator;
    const char *at;
} Parser;

static bool parse(Parser *parser, const TypeInfo *type, void *value);

static void skip_space(Parser *parser) {
    parser->at += strspn(parser->at, " \t\r\n");
}

static size_t word_length(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
}

static bool unexpected(const Parser *parser, const char *expected) {
    if (!*parser->at)
        return td_error_set("the text ends; expected %s", expected);
    size_t length = 1 + strcspn(parser->at + 1, " \t\r\n,:]}>");
    length = tdi_utf8_valid_length(parser->at, length < 40 ? length : 40);
    return td_error_set("found '%.*s'; expected %s", (int)length, parser->at, expected);
}

static bool accept(Parser *parser, char mark) {
    skip_space(parser);
    if (*parser->at != mark)
        return false;
    parser->at++;
    return true;
}

static bool expect(Parser *parser, char mark) {
    return accept(parser, mark) || unexpected(parser, (char[]){'\'', mark, '\'', '\0'});
}

static bool accept_word(Parser *parser, const char *word) {
    size_t length = word_length(parser->at);
    if (length != strlen(word) || memcmp(parser->at, word, length) != 0)
        return false;
    parser->at += length;
    return true;
}

// After an item: takes the comma, which is optional before the closing mark.
static bool end_item(Parser *parser, char closing) {
    if (accept(parser, ',') || *parser->at == closing)
        return true;
    return unexpected(parser, (char[]){'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', closing, '\'', '\0'});
}

static bool parse_integer(Parser *parser, const TypeInfo *type, void *value) {
    int64_t least, negative = 0;
    uint64_t most, positive = 0;
    tdi_integer_limits(type, &least, &most);
    const char *end = parser->at;
    bool read = *end == '-' ? tdi_parse_i64(&end, &negative) : tdi_parse_u64(&end, &positive);
    if (!read || negative < least || positive > most || *end == '.' || word_length(end)) {
        unexpected(parser, "a whole number");
        return td_error_set("%s from %lld to %llu", td_error(), (long long)least, (unsigned long long)most);
    }
    tdi_integer_store(type, value, negative ? negative : (int64_t)positive);
    parser->at = end;
    return true;
}

static bool parse_float(Parser *parser, const TypeInfo *type, void *value) {
    const char *end = parser->at;
    bool read = type->size == sizeof(float) ? tdi_parse_f32(&end, value) : tdi_parse_f64(&end, value);
    if (!read || word_length(end))
        return unexpected(parser, type->size == sizeof(float) ? "a number that fits an f32" : "a number");
    parser->at = end;
    return true;
}

static bool parse_enum(Parser *parser, const TypeInfo *type, int32_t *value) {
    for (int i = 0; i < type->count; i++) {
        if (accept_word(parser, type->names[i])) {
            *value = i;
            return true;
        }
    }
    char word[64] = "";
    size_t length = word_length(parser->at);
    memcpy(word, parser->at, length < sizeof word ? length : sizeof word - 1);
    unexpected(parser, type->name);
    return tdi_error_add_choices(word, type->names, type->count);
}

static bool parse_entity(Parser *parser, td_Entity *entity) {
    const char *end = parser->at + 1;
    uint64_t index = 0, generation = 0;
    bool read = *parser->at == '#' && tdi_parse_u64(&end, &index);
    if (read && *end == '.') {
        end++;
        read = tdi_parse_u64(&end, &generation);
    } else {
        read = read && index == 0;
    }
    if (!read || index > UINT32_MAX || generation > UINT32_MAX)
        return unexpected(parser, "an entity, such as #12.1, or #0 for none");
    *entity = tdi_handle((uint32_t)index, (uint32_t)generation);
    parser->at = end;
    return true;
}

static int hex_digit(char character) {
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = character ? strchr(digits, character) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

static bool parse_marked_hex(Parser *parser, char mark, uint64_t *value, const char *expected) {
    if (*parser->at != mark)
        return unexpected(parser, expected);
    const char *digits = parser->at + 1;
    size_t count = 0;
    for (*value = 0; hex_digit(digits[count]) >= 0; count++)
        *value = *value << 4 | (uint64_t)hex_digit(digits[count]);
    if (count < 1 || count > 16 || word_length(digits) != count)
        return unexpected(parser, expected);
    parser->at = digits + count;
    return true;
}

static bool parse_escape(Parser *parser, tdi_TextBuilder *text) {
    char letter = parser->at[1];
    if (letter == '"' || letter == '\\' || letter == 'n' || letter == 't') {
        tdi_text_append_char(text, letter == 'n' ? '\n' : letter == 't' ? '\t' : letter);
        parser->at += 2;
    } else if (letter == 'x' && hex_digit(parser->at[2]) >= 0 && hex_digit(parser->at[3]) >= 0) {
        tdi_text_append_char(text, (char)(hex_digit(parser->at[2]) * 16 + hex_digit(parser->at[3])));
        parser->at += 4;
    } else {
        return unexpected(parser, "one of \\\" \\\\ \\n \\t \\x00");
    }
    return true;
}

static bool parse_quoted(Parser *parser, tdi_TextBuilder *text) {
    if (!accept(parser, '"'))
        return unexpected(parser, "text in double quotes");
    for (;;) {
        size_t plain = strcspn(parser->at, "\"\\");
        tdi_text_append_n(text, parser->at, plain);
        parser->at += plain;
        if (*parser->at != '\\')
            return expect(parser, '"') && !text->failed;
        if (!parse_escape(parser, text))
            return false;
    }
}

static bool parse_text(Parser *parser, const TypeInfo *type, void *value) {
    if (type->kind == KIND_STRING_ID && *parser->at == '$')
        return parse_marked_hex(parser, '$', value, "a string id, such as \"tank\" or $1f");
    tdi_TextBuilder text = {.allocator = parser->allocator};
    bool read = parse_quoted(parser, &text);
    if (read && type->kind == KIND_STRING_ID)
        *(td_StringId *)value = td_id_n(tdi_text_string(&text), text.length);
    else if (read)
        read =
            tdi_sequence_splice_text(parser->allocator, type, value, 0, tdi_text_string(&text), text.length);
    tdi_text_free(&text);
    return read;
}

static bool parse_asset(Parser *parser, const TypeInfo *type, td_Asset *asset) {
    const char *start = parser->at;
    if (*start != '"')
        return parse_marked_hex(parser, '@', asset,
                                "a path in quotes, an asset id such as @1f, or @0 for none");
    tdi_TextBuilder path = {.allocator = parser->allocator};
    bool read = parse_quoted(parser, &path);
    *asset = 0;
    if (read && path.length && !(*asset = tdi_assets_find_n(type->assets, path.data, path.length))) {
        parser->at = start;
        read = false;
    }
    tdi_text_free(&path);
    return read;
}

// A tuple or an array: exactly `type->count` items.
static bool parse_fixed(Parser *parser, const TypeInfo *type, char *value) {
    char closing = type->tuple ? '>' : ']';
    if (!expect(parser, type->tuple ? '<' : '['))
        return false;
    for (int i = 0; i < type->count; i++) {
        const TypeInfo *part = type->tuple ? type->fields[i].type : type->element;
        skip_space(parser);
        if (*parser->at == closing)
            return td_error_set("found %d values; %s has %d", i, type->name, type->count);
        if (!parse(parser, part, value + (size_t)i * part->size) || !end_item(parser, closing))
            return false;
    }
    return expect(parser, closing) ||
           td_error_set("%s, since %s has %d values", td_error(), type->name, type->count);
}

static bool parse_record(Parser *parser, const TypeInfo *type, char *value) {
    if (!expect(parser, '{') || !tdi_value_assign(parser->allocator, type, value, type->initial))
        return false;
    bool seen[TD_MAX_FIELDS] = {0};
    while (!accept(parser, '}')) {
        size_t length = word_length(parser->at);
        if (!length)
            return unexpected(parser, "the name of a field, or '}'");
        const Field *field = tdi_record_field(type, parser->at, length);
        if (!field)
            return false;
        if (seen[field - type->fields])
            return td_error_set("%s.%s is given twice", type->name, field->name);
        seen[field - type->fields] = true;
        parser->at += length;
        if (!expect(parser, ':') || !parse(parser, field->type, value + field->offset) ||
            !end_item(parser, '}'))
            return false;
    }
    return true;
}

static bool append_items(Parser *parser, const TypeInfo *element, Sequence *list) {
    if (!expect(parser, '['))
        return false;
    while (!accept(parser, ']')) {
        void *item = tdi_sequence_push(parser->allocator, element, list, NULL);
        if (!item || !parse(parser, element, item) || !end_item(parser, ']'))
            return false;
    }
    return true;
}

static bool append_rows(Parser *parser, const TypeInfo *cell, td_Grid *grid) {
    if (!expect(parser, '['))
        return false;
    Sequence *cells = (Sequence *)grid;
    for (grid->width = grid->height = 0; !accept(parser, ']'); grid->height++) {
        int before = cells->count;
        if (!append_items(parser, cell, cells))
            return false;
        if (grid->height && cells->count - before != grid->width)
            return td_error_set("this row has %d cells; the first has %d", cells->count - before,
                                grid->width);
        grid->width = cells->count - before;
        if (!end_item(parser, ']'))
            return false;
    }
    if (!grid->width)
        grid->height = 0;
    return true;
}

static bool parse_entry(Parser *parser, const TypeInfo *type, td_Map *map, void *key) {
    const char *start = parser->at;
    if (!parse(parser, type->key, key))
        return false;
    if (tdi_map_get(type, map, key)) {
        parser->at = start;
        return td_error_set("this key is given twice");
    }
    void *value = tdi_map_put(parser->allocator, type, map, key, NULL);
    return value && (!type->element || (expect(parser, ':') && parse(parser, type->element, value)));
}

static bool parse_map(Parser *parser, const TypeInfo *type, td_Map *map) {
    char closing = type->element ? '}' : ']';
    tdi_map_clear(type, map);
    Sequence holder = {0};
    void *key = tdi_sequence_push(parser->allocator, type->key, &holder, NULL);
    bool read = key && expect(parser, type->element ? '{' : '[');
    while (read && !accept(parser, closing))
        read = parse_entry(parser, type, map, key) && end_item(parser, closing);
    tdi_sequence_free(type->key, &holder);
    return read;
}

static bool parse(Parser *parser, const TypeInfo *type, void *value) {
    skip_space(parser);
    switch (type->kind) {
    case KIND_BOOL:
        *(bool *)value = accept_word(parser, "true");
        return *(bool *)value || accept_word(parser, "false") || unexpected(parser, "true or false");
    case KIND_FLOAT:
        return parse_float(parser, type, value);
    case KIND_ENTITY:
        return parse_entity(parser, value);
    case KIND_ASSET:
        return parse_asset(parser, type, value);
    case KIND_ENUM:
        return parse_enum(parser, type, value);
    case KIND_STRING_ID:
    case KIND_TEXT:
        return parse_text(parser, type, value);
    case KIND_RECORD:
        return type->tuple ? parse_fixed(parser, type, value) : parse_record(parser, type, value);
    case KIND_OPTIONAL:
        *tdi_optional_flag(type, value) = !accept_word(parser, "nil");
        return !*tdi_optional_flag(type, value) || parse(parser, type->element, value);
    case KIND_ARRAY:
        return parse_fixed(parser, type, value);
    case KIND_LIST:
    case KIND_GRID:
        tdi_sequence_free(type->element, value);
        return type->kind == KIND_LIST ? append_items(parser, type->element, value)
                                       : append_rows(parser, type->element, value);
    case KIND_SET:
    case KIND_MAP:
        return parse_map(parser, type, value);
    default:
        return parse_integer(parser, type, value);
    }
}

static bool parse_whole(Parser *parser, const TypeInfo *type, void *value) {
    if (!parse(parser, type, value))
        return false;
    skip_space(parser);
    return !*parser->at || unexpected(parser, "the end of the text");
}

bool tdi_value_parse(td_Allocator *allocator, const TypeInfo *type, const char *text, void *value) {
    Parser parser = {allocator, text};
    Sequence holder = {0};
    void *fresh = tdi_sequence_push(allocator, type, &holder, NULL);
    bool read =
        fresh && (parse_whole(&parser, type, fresh) ||
                  td_error_set("%s, column %d: %s", type->name, (int)(parser.at - text) + 1, td_error()));
    read = read && tdi_value_check(type, fresh);
    if (read) {
        tdi_value_destroy(type, value);
        memcpy(value, fresh, type->size);
        holder.count = 0;
    }
    tdi_sequence_free(type, &holder);
    return read;
}
