// Custom properties as plain data: a class is a record, a colour "#rrggbbaa", a file its path from the game's
// folder, and an object its id until the entities have names.
#include "base/platform/file.h"
#include "host/import/tiled/import.h"

#include <stdio.h>

#define MOST_PROPERTIES 1024 // of one holder

typedef enum Type {
    STRING,
    INT,
    FLOAT,
    BOOL,
    COLOUR,
    PATH,
    OBJECT,
    CLASS,
    LIST
} Type;
static const char *const type_names[] = {"string", "int",    "float", "bool", "color",
                                         "file",   "object", "class", "list", NULL};

static tdi_Node *read_value(tdi_TiledImport *in, const tdi_Node *property);

// Resolves "." and "..", and turns backslashes. What climbs out of the game's folder starts with "../".
static bool join_path(const char *holder, const char *text, char path[TDI_MAX_PATH]) {
    size_t length = (size_t)(tdi_path_last_part(holder) - holder);
    if (*text == '/' || *text == '\\' || strchr(text, ':') || length + strlen(text) + 2 > TDI_MAX_PATH)
        return false;
    memcpy(path, holder, length);
    for (size_t size; *text; text += size + (text[size] != '\0')) {
        size = strcspn(text, "/\\");
        size_t last = length ? length - 1 : 0;
        while (last && path[last - 1] != '/')
            last--;
        if (size == 2 && strncmp(text, "..", 2) == 0 && length && strncmp(path + last, "../", 3) != 0) {
            length = last;
        } else if (size > 1 || (size == 1 && *text != '.')) {
            memcpy(path + length, text, size);
            length += size;
            path[length++] = '/';
        }
    }
    path[length ? length - 1 : 0] = '\0';
    return true;
}

static tdi_Node *path_value(tdi_TiledImport *in, tdi_Origin origin, const char *text) {
    char path[TDI_MAX_PATH];
    const char *moved = tdi_cooking_follow_move(in->cooking, (tdi_Mention){origin, text, true});
    if (moved)
        return tdi_node_text(in->arena, origin, moved);
    return tdi_node_text(in->arena, origin, *text && join_path(origin.file, text, path) ? path : text);
}

static tdi_Node *colour_value(tdi_TiledImport *in, tdi_Origin origin, const char *text) {
    uint8_t rgba[4];
    if (!tdi_tiled_parse_colour(text, rgba))
        return *text ? tdi_node_text(in->arena, origin, text) : tdi_node(in->arena, origin, TD_DATA_NULL);
    char ours[10];
    snprintf(ours, sizeof ours, "#%02x%02x%02x%02x", rgba[0], rgba[1], rgba[2], rgba[3]);
    return tdi_node_text(in->arena, origin, ours);
}

static bool names_a_file(tdi_TiledImport *in, const tdi_Node *text) {
    const char *dot = strrchr(text->text, '.');
    return dot && dot[1] >= 'A' && strlen(dot) <= 10 &&
           tdi_cooking_read(in->cooking, (tdi_Mention){text->origin, text->text, true});
}

static tdi_Node *list_value(tdi_TiledImport *in, tdi_Origin origin, const tdi_Node *items) {
    tdi_Node *list = tdi_node(in->arena, origin, TD_DATA_LIST);
    for (int i = 0; i < items->count; i++)
        if (!tdi_node_push(in->arena, list, read_value(in, items->items[i])))
            return NULL;
    return list;
}

// JSON gives no types for the members of a class, so colours and files are known by their looks.
static tdi_Node *untyped_value(tdi_TiledImport *in, const tdi_Node *value) {
    if (value->kind == TD_DATA_TEXT && *value->text == '#' && strlen(value->text) == 9)
        return colour_value(in, value->origin, value->text);
    if (value->kind == TD_DATA_TEXT && names_a_file(in, value))
        return path_value(in, value->origin, value->text);
    if (value->count && value->kind == TD_DATA_LIST && tdi_node_get(value->items[0], "value"))
        return list_value(in, value->origin, value);
    if (value->kind != TD_DATA_RECORD)
        return tdi_node_copy(in->arena, value);
    tdi_Node *record = tdi_node(in->arena, value->origin, TD_DATA_RECORD);
    for (int i = 0; i < value->count; i++)
        if (!tdi_node_append(in->arena, record, value->items[i]->key, untyped_value(in, value->items[i])))
            return NULL;
    return record;
}

static tdi_Node *number_value(tdi_TiledImport *in, const tdi_Node *property, Type type) {
    const tdi_Node *value = tdi_node_get(property, "value");
    const int64_t most = INT64_C(1) << 53;
    if (type == INT)
        return tdi_node_integer(in->arena, property->origin,
                                tdi_tiled_integer(in, property, "value", -most, most, 0));
    double number = 0;
    if (value && !tdi_tiled_parse_number(value, &number))
        number = tdi_tiled_number(in, property, "value", 0);
    return tdi_node_number(in->arena, property->origin, number);
}

static tdi_Node *object_value(tdi_TiledImport *in, const tdi_Node *property) {
    int64_t id = tdi_tiled_integer(in, property, "value", 0, UINT32_MAX, 0);
    if (!id)
        return tdi_node(in->arena, property->origin, TD_DATA_NULL);
    tdi_Node *node = tdi_node_integer(in->arena, property->origin, id);
    return node && td_array_push(&in->references, &node) ? node : NULL;
}

static tdi_Node *read_value(tdi_TiledImport *in, const tdi_Node *property) {
    const tdi_Node *value = tdi_node_get(property, "value");
    tdi_Origin origin = property->origin;
    bool is_json = value && value->kind != TD_DATA_TEXT;
    Type type = (Type)tdi_tiled_choice(in, property, "type", type_names);
    switch (type) {
    case INT:
    case FLOAT:
        return number_value(in, property, type);
    case BOOL:
        return tdi_node_bool(in->arena, origin, tdi_tiled_flag(in, property, "value", false));
    case COLOUR:
        return colour_value(in, origin, tdi_tiled_text(in, property, "value", ""));
    case PATH:
        return path_value(in, origin, tdi_tiled_text(in, property, "value", ""));
    case OBJECT:
        return object_value(in, property);
    case LIST:
        return list_value(in, origin, tdi_tiled_list(in, property, is_json ? "value" : "items"));
    case CLASS: {
        tdi_Node *members = is_json ? untyped_value(in, value) : tdi_tiled_properties(in, property, NULL);
        return members ? members : tdi_node(in->arena, origin, TD_DATA_RECORD);
    }
    default:
        return is_json ? tdi_node_copy(in->arena, value)
                       : tdi_node_text(in->arena, origin, value ? value->text : "");
    }
}

// Before Tiled 1.2, JSON had an object of values and another of their types.
static tdi_Node *read_old_value(tdi_TiledImport *in, const tdi_Node *holder, const tdi_Node *value) {
    const tdi_Node *type = tdi_node_get(tdi_node_get(holder, "propertytypes"), value->key);
    tdi_Node members[2] = {*value, type ? *type : *value}, *items[] = {&members[0], &members[1]};
    members[0].key = "value", members[1].key = "type";
    return read_value(in, &(tdi_Node){TD_DATA_RECORD, value->origin, .items = items, .count = type ? 2 : 1});
}

static bool is_few(tdi_TiledImport *in, const tdi_Node *properties) {
    return properties->count <= MOST_PROPERTIES ||
           tdi_tiled_fail(in, properties->origin, "there are %d properties here; expected at most %d",
                          properties->count, MOST_PROPERTIES);
}

tdi_Node *tdi_tiled_properties(tdi_TiledImport *in, const tdi_Node *holder, tdi_Node *inherited) {
    const tdi_Node *given = tdi_node_get(holder, "properties");
    bool is_old = given && given->kind == TD_DATA_RECORD;
    if (!is_old)
        given = tdi_tiled_list(in, holder, "properties");
    if (!given->count || !is_few(in, given))
        return inherited;
    tdi_Node *own = tdi_node(in->arena, given->origin, TD_DATA_RECORD);
    for (int i = 0; i < given->count; i++) {
        const tdi_Node *item = given->items[i];
        const char *name = is_old ? item->key : tdi_tiled_text(in, item, "name", "");
        tdi_Node *value = is_old ? read_old_value(in, holder, item) : read_value(in, item);
        if (!tdi_tiled_made(in, tdi_node_set(in->arena, own, name, value)))
            return NULL;
    }
    return tdi_tiled_merge(in, inherited, own);
}

tdi_Node *tdi_tiled_merge(tdi_TiledImport *in, tdi_Node *under, tdi_Node *over) {
    if (!under || !over)
        return under ? under : over;
    if (!tdi_tiled_spend(in, over->origin, under->count + (int64_t)under->count * over->count / 64))
        return NULL;
    tdi_Node *both = tdi_node(in->arena, over->origin, TD_DATA_RECORD);
    bool is_made = both && tdi_node_reserve(in->arena, both, under->count + over->count);
    for (int i = 0; is_made && i < under->count; i++)
        is_made = tdi_node_push(in->arena, both, under->items[i]);
    for (int i = 0; is_made && i < over->count; i++)
        is_made = tdi_node_set(in->arena, both, over->items[i]->key, over->items[i]);
    return tdi_tiled_made(in, is_made) ? both : NULL;
}

bool tdi_tiled_is_set(const tdi_Node *properties, const char *name) {
    const tdi_Node *value = tdi_node_get(properties, name);
    return value && value->kind == TD_DATA_BOOL && value->flag;
}

static int64_t weigh(const tdi_Node *node) {
    size_t text = (node->key ? strlen(node->key) : 0) + (node->kind == TD_DATA_TEXT ? strlen(node->text) : 0);
    int64_t weight = 1 + (int64_t)text / TDI_TILED_TEXT_A_THING;
    for (int i = 0; i < node->count; i++)
        weight += weigh(node->items[i]);
    return weight;
}

bool tdi_tiled_spend_on(tdi_TiledImport *in, const tdi_Node *node) {
    return !tdi_tiled_has_given_up(in) && tdi_tiled_spend(in, node->origin, weigh(node));
}

static void include_files(tdi_TiledImport *in, const tdi_Node *node) {
    if (node->kind == TD_DATA_TEXT)
        tdi_cooking_refer_if_path(in->cooking, node->origin, node->text);
    for (int i = 0; i < node->count; i++)
        include_files(in, node->items[i]);
}

tdi_Slice tdi_tiled_write_properties(tdi_TiledImport *in, const tdi_Node *properties) {
    tdi_Slice tree = {0};
    if (!properties || !tdi_tiled_spend_on(in, properties))
        return tree;
    include_files(in, properties);
    if (!tdi_node_write(properties, &in->blob, &tree))
        tdi_tiled_report(in);
    return tree;
}
