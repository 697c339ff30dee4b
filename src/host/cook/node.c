#include "host/cook/node.h"

#include <stdio.h>

static char *keep(td_Allocator *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = td_allocate(arena, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static tdi_Node *place(td_Allocator *arena, tdi_Node value) {
    tdi_Node *node = td_allocate(arena, sizeof *node, _Alignof(tdi_Node));
    if (node)
        *node = value;
    return node;
}

tdi_Node *tdi_node(td_Allocator *arena, tdi_Origin origin, td_DataKind kind) {
    return place(arena, (tdi_Node){kind, origin});
}

tdi_Node *tdi_node_bool(td_Allocator *arena, tdi_Origin origin, bool flag) {
    return place(arena, (tdi_Node){TD_DATA_BOOL, origin, .flag = flag});
}

tdi_Node *tdi_node_integer(td_Allocator *arena, tdi_Origin origin, int64_t integer) {
    return place(arena, (tdi_Node){TD_DATA_INTEGER, origin, .integer = integer});
}

tdi_Node *tdi_node_number(td_Allocator *arena, tdi_Origin origin, double number) {
    return place(arena, (tdi_Node){TD_DATA_NUMBER, origin, .number = number});
}

tdi_Node *tdi_node_text(td_Allocator *arena, tdi_Origin origin, const char *text) {
    const char *copy = keep(arena, text);
    return copy ? place(arena, (tdi_Node){TD_DATA_TEXT, origin, .text = copy}) : NULL;
}

bool tdi_node_reserve(td_Allocator *arena, tdi_Node *holder, int capacity) {
    if (capacity <= holder->capacity)
        return true;
    tdi_Node **items = td_allocate(arena, (size_t)capacity * sizeof(tdi_Node *), _Alignof(tdi_Node *));
    if (!items)
        return false;
    if (holder->count)
        memcpy(items, holder->items, (size_t)holder->count * sizeof(tdi_Node *));
    holder->items = items;
    holder->capacity = capacity;
    return true;
}

tdi_Node *tdi_node_copy(td_Allocator *arena, const tdi_Node *node) {
    tdi_Node *copy = node ? place(arena, *node) : NULL;
    if (!copy)
        return NULL;
    copy->count = copy->capacity = 0;
    if (!tdi_node_reserve(arena, copy, node->count))
        return NULL;
    for (int i = 0; i < node->count; i++)
        if (!tdi_node_push(arena, copy, tdi_node_copy(arena, node->items[i])))
            return NULL;
    return copy;
}

bool tdi_node_push(td_Allocator *arena, tdi_Node *list, tdi_Node *item) {
    if (!list || !item ||
        (list->count == list->capacity && !tdi_node_reserve(arena, list, list->count ? 2 * list->count : 4)))
        return false;
    list->items[list->count++] = item;
    return true;
}

static tdi_Node **find(const tdi_Node *record, const char *key) {
    for (int i = 0; record && record->kind == TD_DATA_RECORD && i < record->count; i++)
        if (strcmp(record->items[i]->key, key) == 0)
            return &record->items[i];
    return NULL;
}

bool tdi_node_append(td_Allocator *arena, tdi_Node *record, const char *key, tdi_Node *value) {
    return value && (value->key = keep(arena, key)) && tdi_node_push(arena, record, value);
}

bool tdi_node_set(td_Allocator *arena, tdi_Node *record, const char *key, tdi_Node *value) {
    tdi_Node **found = find(record, key);
    if (!found || !value)
        return tdi_node_append(arena, record, key, value);
    value->key = (*found)->key;
    *found = value;
    return true;
}

tdi_Node *tdi_node_get(const tdi_Node *record, const char *key) {
    tdi_Node **found = find(record, key);
    return found ? *found : NULL;
}

bool tdi_node_is_number(const tdi_Node *node) {
    return node && (node->kind == TD_DATA_INTEGER || node->kind == TD_DATA_NUMBER);
}

double tdi_node_to_number(const tdi_Node *node) {
    return node->kind == TD_DATA_INTEGER ? (double)node->integer : node->number;
}

td_Data tdi_node_scalar(const tdi_Node *node) {
    td_Data data = {(uint8_t)node->kind, .line = (uint32_t)node->origin.line};
    if (node->kind == TD_DATA_BOOL)
        data.bits = node->flag;
    else if (tdi_node_is_number(node))
        memcpy(&data.bits, &node->integer, sizeof data.bits);
    else
        data.count = (uint32_t)node->count;
    return data;
}

bool tdi_origin_blame(tdi_Origin origin) {
    if (!origin.line)
        return td_error_set("%s: %s", origin.file, td_error());
    return td_error_set("%s:%d: %s", origin.file, origin.line, td_error());
}

bool tdi_node_expected(const tdi_Node *node, const char *what, const char *format, ...) {
    char value[TDI_DESCRIPTION_SIZE], expected[TD_MAX_ERROR];
    td_Data data = tdi_node_scalar(node);
    if (node->kind == TD_DATA_TEXT)
        tdi_describe_text(node->text, value);
    else
        tdi_data_describe(&data, value);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected, sizeof expected, format, arguments);
    va_end(arguments);
    td_error_set("%s is %s; expected %s", what, value, expected);
    return tdi_origin_blame(node->origin);
}

bool tdi_node_check_keys(const tdi_Node *record, const char *what, const char *const *keys) {
    if (record->kind != TD_DATA_RECORD)
        return tdi_node_expected(record, what, "an object");
    int count = 0;
    while (keys[count])
        count++;
    for (int i = 0; i < record->count; i++) {
        const tdi_Node *member = record->items[i];
        int k = 0;
        while (k < count && strcmp(keys[k], member->key) != 0)
            k++;
        if (k < count)
            continue;
        char shown[TDI_DESCRIPTION_SIZE];
        td_error_set("%s has the unknown key %s", what, tdi_describe_text(member->key, shown));
        tdi_error_add_choices(member->key, keys, count);
        return tdi_origin_blame(member->origin);
    }
    return true;
}
