// Values in the engine's form.
#include "model/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char letters[] = "the quick brown fox jumps over the lazy dog, again and again";

// The end of `letters`, of a length that is 0 for the default value.
static const char *text_for(uint64_t number) {
    return letters + sizeof letters - 1 - number % sizeof letters;
}

static void require(bool holds, Kind kind) {
    if (holds)
        return;
    fprintf(stderr, "a value of %s is not sound: %s\n", kinds[kind].name, td_error());
    abort();
}

td_TypeDef stored_def(td_World *world, Kind kind, td_Field fields[static 6]) {
    static const int field_counts[] = {[FORM_REAL] = 1, [FORM_PLAIN] = 2, [FORM_FULL] = 5};
    Form form = kinds[kind].form;
    fields[0] = (td_Field)TD_FIELD(Stored, number, form == FORM_REAL ? TD_F64 : TD_U64);
    fields[1] = (td_Field)TD_FIELD(Stored, link, TD_ENTITY);
    fields[2] = (td_Field)TD_FIELD(Stored, list, td_list_of(world, TD_ENTITY));
    fields[3] = (td_Field)TD_FIELD(Stored, map, td_map_of(world, TD_U64, TD_ENTITY));
    fields[4] = (td_Field)TD_FIELD(Stored, text, TD_TEXT);
    fields[field_counts[form]] = (td_Field){0};
    return (td_TypeDef){kinds[kind].name, 0, form == FORM_TAG ? NULL : fields, BIT(kind) & TRACKED};
}

static void read_collections(const td_World *world, Kind kind, const Stored *stored, Value *value) {
    require(stored->list.count <= MAX_ITEMS && stored->map.count <= MAX_ITEMS &&
                strcmp(td_text(&stored->text), text_for(stored->number)) == 0,
            kind);
    for (; value->list_count < stored->list.count; value->list_count++)
        value->list[value->list_count] = ((const td_Entity *)stored->list.items)[value->list_count];
    for (td_MapCursor entry = {0}; td_map_next(world, &stored->map, &entry); value->map_count++) {
        require(td_map_get(world, &stored->map, entry.key) == entry.value, kind);
        value->keys[value->map_count] = *(const uint64_t *)entry.key;
        value->mapped[value->map_count] = *(const td_Entity *)entry.value;
    }
}

Value stored_read(const td_World *world, Kind kind, const void *stored) {
    Form form = kinds[kind].form;
    Value value = {0};
    if (form == FORM_LINK)
        value.link = ((const td_Parent *)stored)->entity;
    if (form == FORM_PLACE)
        value.number = (uint64_t)((const td_Transform *)stored)->position.x;
    if (form >= FORM_REAL)
        memcpy(&value, stored, form == FORM_REAL ? offsetof(Stored, link) : offsetof(Stored, list));
    if (form == FORM_FULL)
        read_collections(world, kind, stored, &value);
    return value;
}

static bool has_key(const Value *value, uint64_t key) {
    for (int i = 0; i < value->map_count; i++)
        if (value->keys[i] == key)
            return true;
    return false;
}

// A script only takes keys out or puts them last, so this gives the map the value's order.
static void write_collections(td_World *world, Kind kind, Stored *stored, const Value *value) {
    require(td_text_set(world, &stored->text, text_for(value->number)), kind);
    require(td_list_resize(world, &stored->list, value->list_count), kind);
    for (int i = 0; i < value->list_count; i++)
        ((td_Entity *)stored->list.items)[i] = value->list[i];
    for (td_MapCursor entry = {0}; td_map_next(world, &stored->map, &entry);)
        if (!has_key(value, *(const uint64_t *)entry.key))
            require(td_map_remove(world, &stored->map, entry.key), kind);
    for (int i = 0; i < value->map_count; i++)
        require(td_map_put(world, &stored->map, &value->keys[i], &value->mapped[i]), kind);
}

void stored_write(td_World *world, Kind kind, void *stored, const Value *value) {
    Form form = kinds[kind].form;
    if (form == FORM_PLACE)
        ((td_Transform *)stored)->position.x = (float)value->number;
    if (form >= FORM_REAL)
        memcpy(stored, value, form == FORM_REAL ? offsetof(Stored, link) : offsetof(Stored, list));
    if (form == FORM_FULL)
        write_collections(world, kind, stored, value);
}
