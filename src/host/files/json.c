#include "host/files/json.h"

#include "base/core/text.h"
#include "host/files/text_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\n"

// Jansson says only which token it wanted; these are the usual reasons.
static const char *syntax_hint(const char *text, int end) {
    if (end < 1)
        return "";
    if (text[end - 1] == '/' || text[end - 1] == '#')
        return " (JSON has no comments)";
    if (text[end - 1] == '\'' || (unsigned char)text[end - 1] >= 0x80)
        return " (text goes in straight double quotes)";
    int before = end - 2;
    while (before > 0 && strchr(SPACE, text[before]))
        before--;
    bool closes = text[end - 1] == '}' || text[end - 1] == ']';
    return closes && before > 0 && text[before] == ',' ? " (no comma may follow the last item)" : "";
}

static bool parse(tdi_JsonFile *file) {
    if (!file->text[strspn(file->text, SPACE)])
        return td_error_set("%s:1: the file is empty; expected JSON", file->name);
    json_error_t error;
    file->root = json_loads(file->text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    return file->root || td_error_set("%s:%d:%d: %s%s", file->name, error.line, error.column, error.text,
                                      syntax_hint(file->text, error.position));
}

bool tdi_json_open(tdi_JsonFile *file, const char *name) {
    *file = (tdi_JsonFile){name, tdi_text_file_read(name)};
    return file->text && parse(file);
}

bool tdi_json_open_text(tdi_JsonFile *file, const char *name, const char *text) {
    *file = (tdi_JsonFile){name, strdup(text)};
    return file->text ? parse(file) : td_error_set("%s: out of memory", name);
}

bool tdi_json_open_bytes(tdi_JsonFile *file, const char *name, const void *bytes, size_t size) {
    *file = (tdi_JsonFile){name, tdi_text_decode(name, bytes, size)};
    return file->text && parse(file);
}

void tdi_json_close(tdi_JsonFile *file) {
    json_decref(file->root);
    free(file->text);
    *file = (tdi_JsonFile){0};
}

// Jansson has accepted the text, so none of the scanning below can meet its end too soon.

static const char *skip_value(const char *at) {
    if (!strchr("\"[{", *at))
        return at + strcspn(at, SPACE ",]}");
    int depth = 0;
    do {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at++;
    } while (depth > 0);
    return at;
}

// Keys count as values.
static const char *nth_value(const char *container, int index) {
    const char *at = container + 1 + strspn(container + 1, SPACE);
    for (int i = 0; i < index; i++) {
        at = skip_value(at);
        at += strspn(at, SPACE ",:");
    }
    return at;
}

tdi_Json tdi_json_root(const tdi_JsonFile *file) {
    return (tdi_Json){file, file->root, .start = file->text + strspn(file->text, SPACE)};
}

static tdi_Json named(const tdi_Json *object, const char *key) {
    tdi_Json member = {object->file, .key = key, .start = object->start};
    snprintf(member.path, sizeof member.path, "%.100s%s%.50s", object->path, object->path[0] ? "." : "", key);
    return member;
}

int tdi_json_count(const tdi_Json *json) {
    return (int)(json_object_size(json->value) + json_array_size(json->value));
}

tdi_Json tdi_json_child(const tdi_Json *json, int index) {
    if (json_is_array(json->value)) {
        tdi_Json element = {json->file, json_array_get(json->value, index),
                            .start = nth_value(json->start, index)};
        snprintf(element.path, sizeof element.path, "%.140s[%d]", json->path, index);
        return element;
    }
    void *entry = json_object_iter(json->value);
    for (int i = 0; i < index; i++)
        entry = json_object_iter_next(json->value, entry);
    tdi_Json member = named(json, json_object_iter_key(entry));
    member.value = json_object_iter_value(entry);
    member.start = nth_value(json->start, 2 * index + 1);
    return member;
}

tdi_Json tdi_json_member(const tdi_Json *object, const char *key) {
    int index = 0;
    for (void *entry = json_object_iter(object->value); entry; index++) {
        if (strcmp(json_object_iter_key(entry), key) == 0)
            return tdi_json_child(object, index);
        entry = json_object_iter_next(object->value, entry);
    }
    return named(object, key);
}

int tdi_json_item_count(const tdi_Json *json) {
    return json_is_array(json->value) ? tdi_json_count(json) : json->value != NULL;
}

tdi_Json tdi_json_item(const tdi_Json *json, int index) {
    return json_is_array(json->value) ? tdi_json_child(json, index) : *json;
}

static int line_of(const tdi_Json *json) {
    return tdi_text_line(json->file->text, json->start);
}

bool tdi_json_blame(const tdi_Json *json) {
    return td_error_set("%s:%d: %s%s%s", json->file->name, line_of(json), json->path,
                        json->path[0] ? ": " : "", td_error());
}

bool tdi_json_expected(const tdi_Json *json, const char *format, ...) {
    char expected[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);

    const char *shown = !json->value                  ? "missing"
                        : json_is_object(json->value) ? "an object"
                        : json_is_array(json->value)  ? (tdi_json_count(json) ? "a list" : "an empty list")
                                                      : NULL;
    size_t length = shown ? strlen(shown) : (size_t)(skip_value(json->start) - json->start);
    if (length > 80)
        length = tdi_utf8_valid_length(json->start, 80);
    return td_error_set("%s:%d: %s is %.*s; expected %s", json->file->name, line_of(json),
                        json->path[0] ? json->path : "the file", (int)length, shown ? shown : json->start,
                        expected);
}

bool tdi_json_object(const tdi_Json *json, const char *const *keys) {
    if (json->value && !json_is_object(json->value))
        return tdi_json_expected(json, "an object");
    for (int i = 0; i < tdi_json_count(json); i++) {
        tdi_Json member = tdi_json_child(json, i);
        int known = 0;
        while (keys[known] && strcmp(keys[known], member.key) != 0)
            known++;
        if (keys[known])
            continue;
        tdi_Json place = *json;
        place.start = nth_value(json->start, 2 * i);
        td_error_set("unknown key '%s'", member.key);
        tdi_error_add_choices(member.key, keys, known);
        return tdi_json_blame(&place);
    }
    return true;
}

bool tdi_json_int(const tdi_Json *object, const char *key, int least, int most, int *out) {
    tdi_Json json = tdi_json_member(object, key);
    if (!json.value)
        return true;
    double number = json_number_value(json.value);
    if (!json_is_number(json.value) || number < least || number > most || number != (int)number)
        return tdi_json_expected(&json, "a whole number from %d to %d", least, most);
    *out = (int)number;
    return true;
}

bool tdi_json_bool(const tdi_Json *object, const char *key, bool *out) {
    tdi_Json json = tdi_json_member(object, key);
    if (!json.value)
        return true;
    if (!json_is_boolean(json.value))
        return tdi_json_expected(&json, "true or false");
    *out = json_is_true(json.value);
    return true;
}

bool tdi_json_text(const tdi_Json *json, const char **out) {
    if (!json->value)
        return true;
    if (json_string_length(json->value) == 0)
        return tdi_json_expected(json, "some text in quotes");
    *out = json_string_value(json->value);
    return true;
}

bool tdi_json_format(const tdi_Json *root, int newest) {
    int format = 1;
    if (!tdi_json_int(root, "format", 1, INT_MAX, &format))
        return false;
    tdi_Json json = tdi_json_member(root, "format");
    return format <= newest || tdi_json_expected(&json, "at most %d: the file is for a newer Tandem", newest);
}
