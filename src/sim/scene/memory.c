// What a streamed scene remembers of the entities in chunks that have gone. A memory is empty for one that
// died or left. For one that is Remembered it has a line for each component, and below that one for each
// field: ".hp 3". So it outlives changes to the game's types as a save does. Before those, "^KEY" names its
// parent in the same scene, or with 0 none.
#include "sim/scene/stream.h"
#include "sim/types/text_form.h"
#include "sim/world/hierarchy.h"

#include <stdlib.h>

typedef struct Mind {
    Store *store;
    td_Entity scene;
    const TypeInfo *type; // of the map
    tdi_TextBuilder text;
} Mind;

typedef bool Visitor(Mind *mind, td_Entity scene, td_Entity entity, uint64_t key);

static const td_Text *memory_of(const Mind *mind, uint64_t key) {
    const td_Stream *stream = tdi_store_get(mind->store, mind->scene, TD_STREAM);
    return stream ? tdi_map_get(mind->type, &stream->memories, &key) : NULL;
}

static td_Map *memories_mut(const Mind *mind) {
    return &((td_Stream *)tdi_store_get_mut(mind->store, mind->scene, TD_STREAM))->memories;
}

// Visits the scenes that it places too.
static bool visit_members(Mind *mind, td_Entity scene, uint64_t prefix, int depth, Visitor *visit) {
    const td_SceneIndex *index;
    for (int i = 0; i < tdi_index_count(index = tdi_store_get(mind->store, scene, TD_SCENE_INDEX)); i++) {
        td_Entity entity = ((const td_Entity *)index->entities.items)[i];
        uint64_t key = prefix * UINT64_C(0x9E3779B97F4A7C15) + ((const uint64_t *)index->keys.items)[i];
        key &= TDI_ASSET_ID_MASK;
        if (!visit(mind, scene, entity, key) ||
            (depth < MAX_SCENE_NESTING && tdi_store_get(mind->store, entity, TD_SCENE) &&
             !visit_members(mind, entity, key, depth + 1, visit)))
            return false;
    }
    return true;
}

static bool visit_chunk(Store *store, td_Entity chunk, Visitor *visit, bool needs_memories) {
    const td_SceneMember *member = tdi_store_get(store, chunk, TD_SCENE_MEMBER);
    const td_Stream *stream = member ? tdi_store_get(store, member->scene, TD_STREAM) : NULL;
    if (!stream || !tdi_store_get(store, chunk, TD_STREAM_CHUNK) ||
        (needs_memories && !stream->memories.count))
        return true;
    Mind mind = {store, member->scene, store->schema->types[TD_STREAM]->fields[0].type, {store->allocator}};
    bool done = visit_members(&mind, chunk, member->key, 1, visit);
    tdi_text_free(&mind.text);
    return done;
}

// Of the engine's hidden state, only the edits of a map are the game's own.
static bool is_kept(const Store *store, const TypeInfo *type) {
    return type == store->schema->types[TD_TILE_MAP]->companion ||
           (type->role == ROLE_COMPONENT && !type->hidden && !type->managed);
}

static td_Entity parent_of(const Store *store, td_Entity entity) {
    const td_Parent *parent = tdi_store_get(store, entity, TD_PARENT);
    return parent ? parent->entity : 0;
}

static uint64_t own_key(const Store *store, td_Entity entity) {
    const td_SceneMember *member = tdi_store_get(store, entity, TD_SCENE_MEMBER);
    return member ? member->key : 0;
}

static void write_entity(const Store *store, td_Entity scene, td_Entity entity, tdi_TextBuilder *text) {
    const Table *table = tdi_store_table_of(store, tdi_store_slot(store, entity));
    td_Entity parent = parent_of(store, entity);
    if (!parent || tdi_is_member(store, scene, parent))
        tdi_text_printf(text, "^%llx\n", (unsigned long long)own_key(store, parent));
    for (int place = 1; place <= table->column_count; place++) {
        const TypeInfo *type = table->columns[place].type;
        const char *value = tdi_store_get(store, entity, type->id);
        if (!is_kept(store, type))
            continue;
        tdi_text_printf(text, "%s\n", type->name);
        for (int i = 0; i < type->count; i++) {
            const Field *field = &type->fields[i];
            if (tdi_type_names_entities(field->type))
                continue;
            tdi_text_printf(text, ".%s ", field->name);
            tdi_value_format_with(text, field->type, value + field->offset, 0);
            tdi_text_append_char(text, '\n');
        }
    }
}

// One that something from elsewhere now carries does not.
static bool goes_with(const Store *store, td_Entity scene, td_Entity entity) {
    td_Entity top = entity;
    for (const td_Parent *parent; (parent = tdi_store_get(store, top, TD_PARENT));)
        top = parent->entity;
    return tdi_is_member(store, scene, top);
}

static bool remember(Mind *mind, td_Entity scene, td_Entity entity, uint64_t key) {
    Store *store = mind->store;
    bool goes = goes_with(store, scene, entity);
    if (goes && !tdi_store_get(store, entity, TD_REMEMBERED)) {
        if (memory_of(mind, key))
            tdi_map_remove(mind->type, memories_mut(mind), &key);
        return true;
    }
    tdi_text_clear(&mind->text);
    if (goes)
        write_entity(store, scene, entity, &mind->text);
    td_Text text = {tdi_text_string(&mind->text), (int32_t)mind->text.length};
    const td_Text *known = memory_of(mind, key);
    return !mind->text.failed &&
           ((known && !known->length && !goes) ||
            tdi_map_put(store->collections, mind->type, memories_mut(mind), &key, &text));
}

bool tdi_chunk_remember(Store *store, td_Entity chunk) {
    return visit_chunk(store, chunk, remember, false);
}

// What no longer fits the field stays as the file has it.
static bool read_field(Store *store, td_Entity entity, const TypeInfo *type, const char *line) {
    size_t length = strcspn(line, " ");
    const Field *field = line[length] ? tdi_record_field(type, line, length) : NULL;
    char *value = tdi_store_get_mut(store, entity, type->id);
    Sequence trial = {0};
    char *copy = field && value ? tdi_sequence_push(store->collections, type, &trial, value) : NULL;
    bool done = !copy ||
                !tdi_value_parse(store->collections, field->type, line + length + 1, copy + field->offset) ||
                !tdi_value_check(type, copy) || tdi_value_assign(store->collections, type, value, copy);
    tdi_sequence_free(type, &trial);
    return done && (copy || !field || !value);
}

static void remove_others(Store *store, td_Entity entity, const td_BitSet *listed, bool *done) {
    const Table *table = tdi_store_table_of(store, tdi_store_slot(store, entity));
    for (int place = 1; *done && place <= table->column_count; place++) {
        const TypeInfo *type = table->columns[place].type;
        if (is_kept(store, type) && !td_bit_set_has(listed, (int)type->id))
            *done = tdi_store_remove(store, tdi_handle_index(entity), type);
    }
}

// It keeps the file's parent where the other has gone from the file, or is now below it.
static bool read_parent(Store *store, td_Entity scene, td_Entity entity, const char *line) {
    uint64_t key = strtoull(line, NULL, 16);
    td_Entity parent = key ? tdi_member_by_key(store, scene, key) : 0, above = parent;
    while (above && above != entity)
        above = parent_of(store, above);
    return above || (key && !tdi_store_alive(store, parent)) || tdi_entity_set_parent(store, entity, parent);
}

// A component that play had added is not added again if it names entities, as they may all have gone.
static bool read_entity(Store *store, td_Entity scene, td_Entity entity, char *lines) {
    td_BitSet listed = td_bit_set(store->allocator);
    const TypeInfo *type = NULL;
    bool done = true;
    for (char *line = lines, *end; done && (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (*line == '^') {
            done = read_parent(store, scene, entity, line + 1);
            continue;
        }
        if (*line == '.') {
            done = !type || read_field(store, entity, type, line + 1);
            continue;
        }
        type = tdi_schema_find(store->schema, line);
        type = type && is_kept(store, type) ? type : NULL;
        done = !type || (td_bit_set_add(&listed, (int)type->id) &&
                         (tdi_store_get(store, entity, type->id) || tdi_type_names_entities(type) ||
                          tdi_entity_add(store, entity, type, NULL)));
    }
    remove_others(store, entity, &listed, &done);
    td_bit_set_free(&listed);
    tdi_transform_refresh_tree(store, entity);
    return done;
}

static bool recall(Mind *mind, td_Entity scene, td_Entity entity, uint64_t key) {
    const td_Text *memory = memory_of(mind, key);
    if (!memory || !memory->length || !tdi_is_member(mind->store, scene, entity))
        return true;
    tdi_text_clear(&mind->text);
    tdi_text_append(&mind->text, td_text(memory));
    return !mind->text.failed &&
           (!mind->text.length || read_entity(mind->store, scene, entity, mind->text.data));
}

static bool has_gone(const Mind *mind, uint64_t key) {
    const td_Text *memory = memory_of(mind, key);
    return memory && !memory->length;
}

static void forget_death(Mind *mind, td_Entity scene, td_Entity entity, uint64_t prefix) {
    const Store *store = mind->store;
    uint64_t key = (prefix + own_key(store, entity)) & TDI_ASSET_ID_MASK;
    if (!tdi_is_member(store, scene, entity) || !has_gone(mind, key))
        return;
    tdi_map_remove(mind->type, memories_mut(mind), &key);
    const td_Children *children = tdi_store_get(store, entity, TD_CHILDREN);
    for (int i = 0; children && i < children->entities.count; i++)
        forget_death(mind, scene, ((const td_Entity *)children->entities.items)[i], prefix);
    const td_SceneIndex *parts = tdi_store_get(store, entity, TD_SCENE_INDEX);
    for (int i = 0; i < tdi_index_count(parts); i++)
        forget_death(mind, scene, ((const td_Entity *)parts->entities.items)[i], prefix);
}

// What respawns comes back whole, with all that died with it.
static bool revive(Mind *mind, td_Entity scene, td_Entity entity, uint64_t key) {
    if (tdi_store_get(mind->store, entity, TD_RESPAWNS))
        forget_death(mind, scene, entity, key - own_key(mind->store, entity));
    return true;
}

static bool bury(Mind *mind, td_Entity scene, td_Entity entity, uint64_t key) {
    if (has_gone(mind, key) && tdi_is_member(mind->store, scene, entity))
        tdi_entity_despawn(mind->store, entity);
    return true;
}

// The dead go last, so that they do not take along what they had dropped.
bool tdi_chunk_recall(Store *store, td_Entity chunk) {
    return visit_chunk(store, chunk, recall, true) && visit_chunk(store, chunk, revive, true) &&
           visit_chunk(store, chunk, bury, true);
}
