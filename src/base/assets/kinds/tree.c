#include "base/assets/kinds/tree.h"

#include <stdio.h>

#define MOST_SHOWN 60 // bytes of a text in a message

static const void *beyond(const td_Data *data, uint32_t offset) {
    return (const char *)data + offset;
}

static bool has_items(const td_Data *data) {
    return data && (data->kind == TD_DATA_LIST || data->kind == TD_DATA_RECORD);
}

td_DataKind td_data_kind(const td_Data *data) {
    return data ? (td_DataKind)data->kind : TD_DATA_NULL;
}

int td_data_count(const td_Data *data) {
    return has_items(data) ? (int)data->count : 0;
}

const td_Data *td_data_at(const td_Data *data, int index) {
    if (index < 0 || index >= td_data_count(data))
        return NULL;
    return (const td_Data *)beyond(data, data->offset) + index;
}

const char *td_data_key(const td_Data *member) {
    return member && member->key ? beyond(member, member->key) : NULL;
}

const td_Data *td_data_member(const td_Data *record, const char *key) {
    if (td_data_kind(record) != TD_DATA_RECORD || !key)
        return NULL;
    const td_Data *members = beyond(record, record->offset);
    const uint32_t *order = (const uint32_t *)(members + record->count);
    for (uint32_t low = 0, high = record->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const td_Data *member = &members[order[middle]];
        int side = strcmp(key, beyond(member, member->key));
        if (side == 0)
            return member;
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

bool td_data_bool(const td_Data *data, bool otherwise) {
    return td_data_kind(data) == TD_DATA_BOOL ? data->bits != 0 : otherwise;
}

int64_t td_data_integer(const td_Data *data, int64_t otherwise) {
    return td_data_kind(data) == TD_DATA_INTEGER ? (int64_t)data->bits : otherwise;
}

double td_data_number(const td_Data *data, double otherwise) {
    if (td_data_kind(data) == TD_DATA_INTEGER)
        return (double)(int64_t)data->bits;
    if (td_data_kind(data) == TD_DATA_NUMBER)
        memcpy(&otherwise, &data->bits, sizeof otherwise);
    return otherwise;
}

const char *td_data_text(const td_Data *data, const char *otherwise) {
    return td_data_kind(data) == TD_DATA_TEXT ? beyond(data, data->offset) : otherwise;
}

const char *tdi_data_file(const td_Data *data) {
    return beyond(data, data->file);
}

bool tdi_data_blame(const td_Data *data) {
    if (!data->line)
        return td_error_set("%s: %s", tdi_data_file(data), td_error());
    return td_error_set("%s:%u: %s", tdi_data_file(data), data->line, td_error());
}

char *tdi_describe_text(const char *text, char out[TDI_DESCRIPTION_SIZE]) {
    size_t line = strcspn(text, "\n");
    size_t length = tdi_utf8_valid_length(text, line < MOST_SHOWN ? line : MOST_SHOWN);
    snprintf(out, TDI_DESCRIPTION_SIZE, "\"%.*s%s\"", (int)length, text, text[length] ? "..." : "");
    return out;
}

char *tdi_data_describe(const td_Data *data, char out[TDI_DESCRIPTION_SIZE]) {
    switch (td_data_kind(data)) {
    case TD_DATA_TEXT:
        return tdi_describe_text(td_data_text(data, ""), out);
    case TD_DATA_NUMBER:
        return tdi_format_f64(td_data_number(data, 0), out);
    case TD_DATA_INTEGER:
        snprintf(out, TDI_DESCRIPTION_SIZE, "%lld", (long long)data->bits);
        return out;
    case TD_DATA_LIST:
        snprintf(out, TDI_DESCRIPTION_SIZE, "a list of %u", data->count);
        return out;
    case TD_DATA_RECORD:
        snprintf(out, TDI_DESCRIPTION_SIZE, "an object");
        return out;
    case TD_DATA_BOOL:
        snprintf(out, TDI_DESCRIPTION_SIZE, "%s", data->bits ? "true" : "false");
        return out;
    default:
        snprintf(out, TDI_DESCRIPTION_SIZE, "%s", data ? "null" : "missing");
        return out;
    }
}

typedef struct Checker {
    const char *end; // the byte before it is zero, so all text ends
    size_t values_left;
} Checker;

// Items lie after their holder, so there is no cycle; `values_left` refuses those that are shared.
static bool check_value(Checker *checker, const td_Data *data, int depth) {
    size_t room = (size_t)(checker->end - (const char *)data);
    if (data->kind > TD_DATA_RECORD || data->file >= room || data->key >= room)
        return false;
    if (data->kind == TD_DATA_TEXT)
        return (uint64_t)data->offset + data->count < room;
    if (!has_items(data))
        return true;
    bool is_record = data->kind == TD_DATA_RECORD;
    uint64_t size = (uint64_t)data->count * (sizeof *data + (is_record ? sizeof(uint32_t) : 0));
    if (depth >= TDI_MAX_TREE_DEPTH || data->offset < sizeof *data || data->offset % 8 ||
        data->offset + size > room || data->count > checker->values_left)
        return false;
    checker->values_left -= data->count;
    const td_Data *items = beyond(data, data->offset);
    const uint32_t *order = (const uint32_t *)(items + data->count);
    for (uint32_t i = 0; i < data->count; i++)
        if ((is_record && (order[i] >= data->count || !items[i].key)) ||
            !check_value(checker, &items[i], depth + 1))
            return false;
    return true;
}

bool tdi_tree_check(const void *tree, size_t size) {
    uint64_t version = 0;
    if (size > sizeof version + sizeof(td_Data) && !((const char *)tree)[size - 1])
        memcpy(&version, tree, sizeof version);
    if (version > TDI_TREE_VERSION)
        return td_error_set("its data is of format %llu; this engine reads up to %d",
                            (unsigned long long)version, TDI_TREE_VERSION);
    Checker checker = {(const char *)tree + size, size / sizeof(td_Data)};
    return (version && check_value(&checker, tdi_tree_root(tree), 0)) || td_error_set("its data is damaged");
}

static bool check_table(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    (void)entry;
    return tdi_tree_check(bytes, size);
}

const tdi_AssetLoader tdi_table_loader = {"table", check_table};
