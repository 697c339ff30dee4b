// JSON as nodes. Jansson keeps no places, so the text that it has accepted is walked beside its values.
#include "host/cook/node.h"
#include "host/files/json.h"
#include "host/files/text_file.h"

typedef struct Walk {
    td_Allocator *arena;
    tdi_Origin origin; // of `at`
    const char *at;
} Walk;

static void skip_between(Walk *walk) {
    for (; *walk->at && strchr(" \t\n,:]}", *walk->at); walk->at++)
        walk->origin.line += *walk->at == '\n';
}

static tdi_Node *convert(Walk *walk, json_t *value, int depth);

static tdi_Node *convert_items(Walk *walk, json_t *value, int depth) {
    tdi_Node *node =
        tdi_node(walk->arena, walk->origin, json_is_array(value) ? TD_DATA_LIST : TD_DATA_RECORD);
    if (depth >= TDI_MAX_TREE_DEPTH) {
        td_error_set("lists and objects are nested more than %d deep", TDI_MAX_TREE_DEPTH);
        tdi_origin_blame(walk->origin);
        return NULL;
    }
    walk->at++;
    if (!node ||
        !tdi_node_reserve(walk->arena, node, (int)(json_array_size(value) + json_object_size(value))))
        return NULL;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!tdi_node_push(walk->arena, node, convert(walk, json_array_get(value, i), depth + 1)))
            return NULL;
    for (void *entry = json_object_iter(value); entry; entry = json_object_iter_next(value, entry)) {
        skip_between(walk);
        walk->at = tdi_json_skip_value(walk->at);
        if (!tdi_node_append(walk->arena, node, json_object_iter_key(entry),
                             convert(walk, json_object_iter_value(entry), depth + 1)))
            return NULL;
    }
    return node;
}

static tdi_Node *convert(Walk *walk, json_t *value, int depth) {
    skip_between(walk);
    if (json_is_array(value) || json_is_object(value))
        return convert_items(walk, value, depth);
    walk->at = tdi_json_skip_value(walk->at);
    if (json_is_string(value))
        return tdi_node_text(walk->arena, walk->origin, json_string_value(value));
    if (json_is_integer(value))
        return tdi_node_integer(walk->arena, walk->origin, json_integer_value(value));
    if (json_is_real(value))
        return tdi_node_number(walk->arena, walk->origin, json_real_value(value));
    if (json_is_boolean(value))
        return tdi_node_bool(walk->arena, walk->origin, json_is_true(value));
    return tdi_node(walk->arena, walk->origin, TD_DATA_NULL);
}

tdi_Node *tdi_node_parse(td_Allocator *arena, const char *file, const void *bytes, size_t size) {
    tdi_JsonFile json;
    tdi_Node *root = NULL;
    if (tdi_json_open_bytes(&json, file, bytes, size))
        root = convert(&(Walk){arena, {file, 1}, json.text}, json.root, 0);
    tdi_json_close(&json);
    return root;
}
