// Nodes as a tree: all the values, then each distinct text once.
#include "host/cook/node.h"
#include "tandem/containers.h"
#include "tandem/sort.h"

typedef struct Writer {
    tdi_TextBuilder *blob;
    size_t texts_start; // in the blob, once they are appended
    tdi_TextBuilder texts;
    td_HashMap places; // in `texts`, by a hash of the text
    const char *last_file;
    size_t last_file_place;
} Writer;

static size_t items_size(const tdi_Node *node) {
    size_t order = node->kind == TD_DATA_RECORD ? ((size_t)node->count + 1) / 2 * 8 : 0;
    return (size_t)node->count * sizeof(td_Data) + order;
}

// Adds the size of all that lies below the node.
static bool measure(const tdi_Node *node, int depth, size_t *size) {
    *size += items_size(node);
    bool holds = node->kind == TD_DATA_LIST || node->kind == TD_DATA_RECORD;
    if (holds && depth >= TDI_MAX_TREE_DEPTH) {
        td_error_set("lists and objects are nested more than %d deep", TDI_MAX_TREE_DEPTH);
        return tdi_origin_blame(node->origin);
    }
    if (*size > TDI_MAX_ASSET_SIZE)
        return td_error_set("%s: the data takes more than %d MiB once cooked", node->origin.file,
                            (int)(TDI_MAX_ASSET_SIZE >> 20));
    for (int i = 0; i < node->count; i++)
        if (!measure(node->items[i], depth + 1, size))
            return false;
    return true;
}

static size_t place_text(Writer *writer, const char *text) {
    uint64_t hash = tdi_asset_part(0, text);
    const size_t *known = td_hash_map_get(&writer->places, &hash);
    if (known && !writer->texts.failed && strcmp(tdi_text_string(&writer->texts) + *known, text) == 0)
        return writer->texts_start + *known;
    size_t place = writer->texts.length;
    tdi_text_append_n(&writer->texts, text, strlen(text) + 1);
    writer->texts.failed |= !td_hash_map_put(&writer->places, &hash, &place);
    return writer->texts_start + place;
}

static int compare_keys(const void *a, const void *b, void *user) {
    tdi_Node **members = user;
    return strcmp(members[*(const uint32_t *)a]->key, members[*(const uint32_t *)b]->key);
}

static size_t add_zeros(tdi_TextBuilder *blob, size_t size) {
    static const char zeros[4096];
    size_t start = blob->length;
    for (size_t left = size, step; left; left -= step) {
        step = left < sizeof zeros ? left : sizeof zeros;
        tdi_text_append_n(blob, zeros, step);
    }
    return start;
}

static void write_value(Writer *writer, const tdi_Node *node, bool is_member, size_t place) {
    if (node->origin.file != writer->last_file) {
        writer->last_file = node->origin.file;
        writer->last_file_place = place_text(writer, node->origin.file);
    }
    td_Data data = tdi_node_scalar(node);
    data.file = (uint32_t)(writer->last_file_place - place);
    data.key = is_member ? (uint32_t)(place_text(writer, node->key) - place) : 0;
    size_t items = add_zeros(writer->blob, items_size(node));
    if (node->kind == TD_DATA_TEXT) {
        data.offset = (uint32_t)(place_text(writer, node->text) - place);
        data.count = (uint32_t)strlen(node->text);
    } else if (node->kind == TD_DATA_LIST || node->kind == TD_DATA_RECORD) {
        data.offset = (uint32_t)(items - place);
    }
    if (writer->blob->failed)
        return;
    memcpy(writer->blob->data + place, &data, sizeof data);
    if (node->kind == TD_DATA_RECORD) {
        uint32_t *order = (uint32_t *)(writer->blob->data + items + (size_t)node->count * sizeof data);
        for (int i = 0; i < node->count; i++)
            order[i] = (uint32_t)i;
        td_sort(order, node->count, sizeof *order, compare_keys, node->items);
    }
    for (int i = 0; i < node->count; i++)
        write_value(writer, node->items[i], node->kind == TD_DATA_RECORD, items + (size_t)i * sizeof data);
}

bool tdi_node_write(const tdi_Node *root, tdi_TextBuilder *blob, tdi_Slice *tree) {
    size_t size = sizeof(td_Data);
    if (!root || !measure(root, 0, &size))
        return false;
    *tree = tdi_blob_add(blob, &(uint64_t){TDI_TREE_VERSION}, 1, sizeof(uint64_t));
    td_Allocator *heap = td_system_allocator();
    Writer writer = {blob, blob->length + size, {heap}, td_hash_map(heap, sizeof(uint64_t), sizeof(size_t))};
    write_value(&writer, root, false, add_zeros(blob, sizeof(td_Data)));
    tdi_text_append_n(blob, tdi_text_string(&writer.texts), writer.texts.length);
    bool written = !blob->failed && !writer.texts.failed;
    tree->count = (uint32_t)(blob->length - tree->offset);
    tdi_text_free(&writer.texts);
    td_hash_map_free(&writer.places);
    return written;
}
