// JSON as nodes, in one pass. Jansson, which keeps no places and takes several times as long, reads the
// escapes and says what is wrong with a text that is refused here.
#include "host/cook/node.h"
#include "host/files/json.h"
#include "host/files/text_file.h"
#include "tandem/containers.h"

#include <stdlib.h>

#define FEW 12 // members, which are compared in turn

typedef struct Parser {
    td_Allocator *arena;
    tdi_Origin origin; // of `at`
    char *at;          // in the arena, where texts are ended in place
    bool has_message;  // the failure is not one of syntax
} Parser;

static char next(Parser *parser) {
    for (; *parser->at == ' ' || *parser->at == '\n' || *parser->at == '\t' || *parser->at == '\r';
         parser->at++)
        parser->origin.line += *parser->at == '\n';
    return *parser->at;
}

static bool accept(Parser *parser, char mark) {
    bool is_there = next(parser) == mark;
    parser->at += is_there;
    return is_there;
}

static bool accept_word(Parser *parser, const char *word) {
    bool is_there = strncmp(parser->at, word, strlen(word)) == 0;
    parser->at += is_there ? strlen(word) : 0;
    return is_there;
}

static const char *read_text(Parser *parser) {
    if (!accept(parser, '"'))
        return NULL;
    char *start = parser->at, *end = start;
    bool has_escapes = false;
    for (; *end != '"'; end++) {
        has_escapes |= *end == '\\';
        end += *end == '\\';
        if ((unsigned char)*end < ' ')
            return NULL;
    }
    parser->at = end + 1;
    if (!has_escapes) {
        *end = '\0';
        return start;
    }
    json_t *text = json_loadb(start - 1, (size_t)(end - start) + 2, JSON_DECODE_ANY, NULL);
    if (text)
        memcpy(start, json_string_value(text), json_string_length(text) + 1);
    json_decref(text);
    return text ? start : NULL;
}

static bool skip_digits(Parser *parser) {
    const char *start = parser->at;
    while (*parser->at >= '0' && *parser->at <= '9')
        parser->at++;
    return parser->at > start;
}

static bool read_number(Parser *parser, tdi_Node *node) {
    const char *start = parser->at;
    parser->at += *parser->at == '-';
    if (!accept_word(parser, "0") && !skip_digits(parser))
        return false;
    const char *whole_end = parser->at;
    if (accept_word(parser, ".") && !skip_digits(parser))
        return false;
    if (*parser->at == 'e' || *parser->at == 'E') {
        parser->at += parser->at[1] == '+' || parser->at[1] == '-' ? 2 : 1;
        if (!skip_digits(parser))
            return false;
    }
    node->kind = parser->at == whole_end ? TD_DATA_INTEGER : TD_DATA_NUMBER;
    return node->kind == TD_DATA_INTEGER ? tdi_parse_i64(&start, &node->integer)
                                         : tdi_parse_f64(&start, &node->number);
}

static bool repeats_key(const tdi_Node *record, int place) {
    for (int i = 0; i < place; i++)
        if (*record->items[i]->key == *record->items[place]->key &&
            strcmp(record->items[i]->key, record->items[place]->key) == 0)
            return true;
    return false;
}

static bool check_keys(Parser *parser, const tdi_Node *record) {
    td_HashMap seen = td_hash_map(td_system_allocator(), sizeof(uint64_t), 0);
    bool is_large = record->count > FEW, is_right = true;
    parser->has_message = is_large && !td_hash_map_reserve(&seen, record->count);
    for (int i = 0; is_right && !parser->has_message && i < record->count; i++) {
        int known = seen.keys.count;
        if (is_large)
            td_hash_map_put(&seen, &(uint64_t){tdi_asset_part(0, record->items[i]->key)}, NULL);
        is_right = seen.keys.count > known || !repeats_key(record, i);
    }
    td_hash_map_free(&seen);
    return is_right && !parser->has_message;
}

static tdi_Node *read_value(Parser *parser, int depth);

static bool read_items(Parser *parser, tdi_Node *holder, int depth) {
    bool is_record = *parser->at++ == '{';
    holder->kind = is_record ? TD_DATA_RECORD : TD_DATA_LIST;
    if (depth >= TDI_MAX_TREE_DEPTH) {
        parser->has_message = true;
        td_error_set("lists and objects are nested more than %d deep", TDI_MAX_TREE_DEPTH);
        return tdi_origin_blame(holder->origin);
    }
    if (accept(parser, is_record ? '}' : ']'))
        return true;
    do {
        const char *key = is_record ? read_text(parser) : NULL;
        tdi_Node *item = !is_record || (key && accept(parser, ':')) ? read_value(parser, depth + 1) : NULL;
        if (!item)
            return false;
        item->key = key;
        parser->has_message = !tdi_node_push(parser->arena, holder, item);
    } while (!parser->has_message && accept(parser, ','));
    return !parser->has_message && accept(parser, is_record ? '}' : ']') &&
           (!is_record || check_keys(parser, holder));
}

static tdi_Node *read_value(Parser *parser, int depth) {
    char first = next(parser);
    tdi_Node *node = tdi_node(parser->arena, parser->origin, TD_DATA_NULL);
    if (!node) {
        parser->has_message = true;
        return NULL;
    }
    if (first == '{' || first == '[')
        return read_items(parser, node, depth) ? node : NULL;
    if (first == '"') {
        node->kind = TD_DATA_TEXT;
        node->text = read_text(parser);
        return node->text ? node : NULL;
    }
    if (first == 't' || first == 'f') {
        node->kind = TD_DATA_BOOL;
        node->flag = first == 't';
        return accept_word(parser, node->flag ? "true" : "false") ? node : NULL;
    }
    return (first == 'n' ? accept_word(parser, "null") : read_number(parser, node)) ? node : NULL;
}

tdi_Node *tdi_node_parse(td_Allocator *arena, const char *file, const void *bytes, size_t size) {
    char *decoded = tdi_text_decode(file, bytes, size);
    size_t length = decoded ? strlen(decoded) : 0;
    char *text = decoded ? td_allocate(arena, length + 1, 1) : NULL;
    Parser parser = {arena, {file, 1}, text ? memcpy(text, decoded, length + 1) : NULL};
    free(decoded);
    tdi_Node *root = text ? read_value(&parser, 0) : NULL;
    if (!text || parser.has_message || (root && !next(&parser)))
        return root;
    tdi_JsonFile json;
    if (tdi_json_open_bytes(&json, file, bytes, size))
        td_error_set("%s:%d: this cannot be read as JSON", file, parser.origin.line);
    tdi_json_close(&json);
    return NULL;
}
