#include "host/console/place.h"

#include "sim/types/text_form.h"

#include <stdio.h>

tdi_Place tdi_place(void) {
    return (tdi_Place){.name = {.allocator = td_system_allocator()}};
}

static void leave_holder(tdi_Place *place) {
    if (place->key.items)
        tdi_sequence_free(place->holder_type->key, &place->key);
    place->key = (Sequence){0};
    place->holder_type = NULL;
}

void tdi_place_free(tdi_Place *place) {
    leave_holder(place);
    tdi_text_free(&place->name);
}

static const char *name_of(const tdi_Place *place) {
    return tdi_text_string(&place->name);
}

// A td.state is called FILE__VARIABLE. Null for another type.
static const char *variable_of(const TypeInfo *type) {
    const char *divider = type && type->role == ROLE_SINGLETON ? strstr(type->name, "__") : NULL;
    return divider && !type->hidden && divider[2] ? divider + 2 : NULL;
}

// By its name, or by a variable that only one td.state has.
static const TypeInfo *find_type(const Schema *schema, const char *name) {
    const TypeInfo *named = tdi_schema_find_as_written(schema, name), *state = NULL;
    for (td_Type id = FIRST_DEALT_TYPE; !named && id < schema->end; id++) {
        const char *variable = variable_of(schema->types[id]);
        if (!variable || strcmp(variable, name) != 0)
            continue;
        if (state)
            return NULL;
        state = schema->types[id];
    }
    return named ? named : state;
}

const TypeInfo *tdi_take_any_type(const td_World *world, const char **at, char name[TDI_WORD_SIZE]) {
    const Schema *schema = &world->foundation->schema;
    tdi_skip_space(at);
    tdi_take_name(at, name);
    const TypeInfo *type = name[0] ? find_type(schema, name) : NULL;
    if (type || **at != '.')
        return type;
    const char *end = *at + 1;
    char variable[TDI_WORD_SIZE], whole[2 * TDI_WORD_SIZE + 2];
    tdi_take_name(&end, variable);
    snprintf(whole, sizeof whole, "%s__%s", name, variable);
    type = tdi_schema_find(schema, whole);
    *at = type ? end : *at;
    return type;
}

const char *tdi_short_type_name(const td_World *world, const TypeInfo *type) {
    const char *variable = variable_of(type);
    if (variable && find_type(&world->foundation->schema, variable) == type)
        return variable;
    bool needless = strncmp(type->name, "td.", 3) == 0 &&
                    tdi_schema_find_as_written(&world->foundation->schema, type->name + 3) == type;
    return type->name + (needless ? 3 : 0);
}

typedef struct Choices {
    const td_World *world;
    unsigned roles;
} Choices;

static const char *choice_at(const void *user, int index) {
    const Choices *choices = user;
    const TypeInfo *type = choices->world->foundation->schema.types[index];
    bool fits =
        type && !type->hidden && type->kind <= KIND_RECORD && (choices->roles & TDI_ROLE_BIT(type->role));
    return fits ? tdi_short_type_name(choices->world, type) : NULL;
}

const TypeInfo *tdi_take_type(const td_World *world, const char **at, unsigned roles, const char *what) {
    const Schema *schema = &world->foundation->schema;
    char name[TDI_WORD_SIZE];
    const TypeInfo *type = tdi_take_any_type(world, at, name);
    if (type && !type->hidden && (roles & TDI_ROLE_BIT(type->role)))
        return type;
    if (!name[0])
        tdi_expected(*at, what);
    else if (type && !type->hidden)
        td_error_set("%s is %s; expected %s", name, tdi_role_name(type->role), what);
    else
        td_error_set("'%s' is not %s", name, what);
    tdi_error_add_choices_from(name[0] ? name : NULL, choice_at, &(Choices){world, roles}, (int)schema->end);
    return NULL;
}

td_Entity tdi_entity_with(const td_World *world, const TypeInfo *component, int index, int *count) {
    const Store *store = world->store;
    td_Entity found = 0;
    *count = 0;
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        if (!tdi_table_place(table, component->id))
            continue;
        if (index >= *count && index - *count < table->count)
            found = table->entities[index - *count];
        *count += table->count;
    }
    return found;
}

void *tdi_component_of(const td_World *world, td_Entity entity, const TypeInfo *component) {
    if (!td_has(world, entity, component->id))
        return NULL;
    return component->size ? tdi_store_get(world->store, entity, component->id) : (void *)component;
}

void *tdi_hold_value(const td_World *world, const TypeInfo *type, const void *from, Sequence *holder) {
    *holder = (Sequence){0};
    return type->size ? tdi_sequence_push(world->foundation->collections, type, holder, from) : holder;
}

static bool check_alive(const td_World *world, td_Entity entity) {
    if (td_alive(world, entity))
        return true;
    return entity ? td_error_set("no living entity is %s", HANDLE_TEXT(entity))
                  : td_error_set("#0 is no entity");
}

// "#12.1", or "#12" for whichever entity lives in that slot.
static td_Entity take_handle(const td_World *world, const char **at) {
    const char *end = *at + 1;
    uint64_t index = 0, generation = 0;
    bool read = *end != '+' && tdi_parse_u64(&end, &index);
    bool has_generation = read && end[0] == '.' && end[1] >= '0' && end[1] <= '9';
    if (has_generation) {
        end++;
        read = tdi_parse_u64(&end, &generation);
    }
    if (!read || index > UINT32_MAX || generation > MAX_GENERATION || tdi_name_length(end))
        return tdi_expected(*at, "an entity, such as #12.1");
    *at = end;
    if (!has_generation && index < world->store->slot_count)
        generation = tdi_slot_generation(world->store->slots[index]);
    td_Entity entity = tdi_handle((uint32_t)index, (uint32_t)generation);
    if (!has_generation && !td_alive(world, entity))
        return td_error_set("no entity lives in slot %llu", (unsigned long long)index);
    return check_alive(world, entity) ? entity : 0;
}

static td_Entity choose_entity(const td_World *world, const char **at, const TypeInfo *component) {
    const char *name = tdi_short_type_name(world, component);
    int count;
    td_Entity first = tdi_entity_with(world, component, 0, &count);
    if (!count)
        return td_error_set("no entity has %s", name);
    if (**at != '[' && count > 1)
        return td_error_set("%d entities have %s; choose one, as %s[0] to %s[%d] or by a handle such as %s",
                            count, name, name, name, count - 1, HANDLE_TEXT(first));
    if (**at != '[')
        return first;
    ++*at;
    int64_t index;
    if (!tdi_take_whole(at, "the number of an entity", 0, count - 1, &index) ||
        !(tdi_accept_mark(at, ']') || tdi_expected(*at, "']'")))
        return td_error_set("%s: %s", name, td_error());
    return tdi_entity_with(world, component, (int)index, &count);
}

static void enter(const td_World *world, tdi_Place *place, td_Entity entity, const TypeInfo *root) {
    leave_holder(place);
    tdi_text_clear(&place->name);
    *place = (tdi_Place){entity, root, root, .name = place->name};
    if (entity)
        tdi_text_printf(&place->name, "%s%s", HANDLE_TEXT(entity), root ? "." : "");
    if (!root)
        return;
    tdi_text_append(&place->name, tdi_short_type_name(world, root));
    place->value = entity       ? tdi_component_of(world, entity, root)
                   : root->size ? (void *)tdi_store_singleton(world->store, root)
                                : (void *)root;
}

typedef struct Components {
    const td_World *world;
    const Table *table;
} Components;

static const char *component_at(const void *user, int index) {
    const Components *components = user;
    const TypeInfo *type = components->table->columns[index + 1].type;
    return type->hidden ? NULL : tdi_short_type_name(components->world, type);
}

static bool enter_component(const td_World *world, tdi_Place *place, td_Entity entity, const char *name) {
    const TypeInfo *type = tdi_schema_find_as_written(&world->foundation->schema, name);
    if (type && !type->hidden && type->role == ROLE_COMPONENT && td_has(world, entity, type->id)) {
        enter(world, place, entity, type);
        return true;
    }
    const Table *table = tdi_store_table_of(world->store, tdi_store_slot(world->store, entity));
    td_error_set("%s has no component '%s'", HANDLE_TEXT(entity), name);
    return tdi_error_add_choices_from(name, component_at, &(Components){world, table}, table->column_count);
}

bool tdi_place_exists(const tdi_Place *place) {
    if (place->value || !place->type)
        return true;
    if (place->holder_type->kind == KIND_LIST)
        return td_error_set("%s is past the end: the list has %d", name_of(place), place->index);
    return td_error_set("%s: there is no such key", name_of(place));
}

static bool open_optional(tdi_Place *place) {
    if (!tdi_place_exists(place))
        return false;
    for (; place->type && place->type->kind == KIND_OPTIONAL; place->type = place->type->element)
        if (!*tdi_optional_flag(place->type, place->value))
            return td_error_set("%s is nil", name_of(place));
    return true;
}

td_Entity tdi_place_entity(const td_World *world, const tdi_Place *place) {
    if (place->names_entity || !place->type)
        return place->entity;
    tdi_Place inner = *place;
    if (!open_optional(&inner))
        return 0;
    if (inner.type->kind != KIND_ENTITY)
        return td_error_set("%s is not an entity, but of type %s", name_of(place), place->type->name);
    td_Entity entity = *(const td_Entity *)place->value;
    return check_alive(world, entity) ? entity : td_error_set("%s: %s", name_of(place), td_error());
}

static bool enter_field(const td_World *world, const char **at, tdi_Place *place) {
    char name[TDI_WORD_SIZE];
    tdi_take_name(at, name);
    if (!name[0])
        return tdi_expected(*at, "a name after the dot");
    if (!place->type || place->type->kind == KIND_ENTITY) {
        td_Entity entity = tdi_place_entity(world, place);
        return entity && enter_component(world, place, entity, name);
    }
    const Field *field = tdi_record_field(place->type, name, strlen(name));
    // After the component by which an entity was found, a capital starts another of its components.
    if (!field && place->names_entity &&
        ((name[0] >= 'A' && name[0] <= 'Z') || tdi_schema_find(&world->foundation->schema, name)))
        return enter_component(world, place, place->entity, name);
    if (!field)
        return false;
    leave_holder(place);
    place->range = place->type->tuple ? place->range : field->range;
    place->type = field->type;
    place->value = (char *)place->value + field->offset;
    tdi_text_printf(&place->name, ".%s", name);
    return true;
}

static bool enter_key(const td_World *world, const char **at, tdi_Place *place) {
    const TypeInfo *type = place->type;
    void *key = tdi_hold_value(world, type->key, NULL, &place->key);
    tdi_TextBuilder unused = {.allocator = td_system_allocator()};
    bool ok =
        key && tdi_take_value(&(tdi_Reading){world, "its key", &unused}, at, type->key, (Range){0}, key);
    tdi_text_free(&unused);
    if (!ok)
        return false;
    place->type = type->element ? type->element : type->key;
    place->value = tdi_map_get(type, place->holder, key);
    tdi_text_append_char(&place->name, '[');
    tdi_value_format(&place->name, type->key, key);
    return true;
}

static bool enter_cell(const char **at, tdi_Place *place) {
    const td_Grid *grid = place->value;
    int64_t x, y;
    if (!grid->count)
        return td_error_set("the grid is empty");
    if (!tdi_take_whole(at, "x", 0, grid->width - 1, &x) ||
        !(tdi_accept_mark(at, ',') || tdi_expected(*at, "a comma, as in [x, y]")) ||
        !tdi_take_whole(at, "y", 0, grid->height - 1, &y))
        return false;
    place->type = place->type->element;
    place->value = tdi_at(grid->cells, (size_t)(y * grid->width + x), place->type->size);
    tdi_text_printf(&place->name, "[%d, %d", (int)x, (int)y);
    return true;
}

static bool enter_element(const char **at, tdi_Place *place) {
    const Sequence *list = place->type->kind == KIND_LIST ? place->value : NULL;
    int64_t index;
    if (!tdi_take_whole(at, "an index", 0, list ? list->count : place->type->count - 1, &index))
        return false;
    place->index = (int)index;
    place->type = place->type->element;
    place->value = list && index == list->count
                       ? NULL
                       : tdi_at(list ? list->items : place->value, (size_t)index, place->type->size);
    tdi_text_printf(&place->name, "[%d", place->index);
    return true;
}

static bool enter_index(const td_World *world, const char **at, tdi_Place *place) {
    if (!place->type || place->type->kind < KIND_ARRAY)
        return td_error_set("%s is no collection, so it takes no [ ]", name_of(place));
    leave_holder(place);
    place->holder_type = place->type;
    place->holder = place->value;
    bool entered = place->type->key                 ? enter_key(world, at, place)
                   : place->type->kind == KIND_GRID ? enter_cell(at, place)
                                                    : enter_element(at, place);
    if (!entered)
        return td_error_set("%s: %s", name_of(place), td_error());
    tdi_text_append_char(&place->name, ']');
    return tdi_accept_mark(at, ']') || tdi_expected(*at, "']'");
}

bool tdi_place_descend(const td_World *world, const char **at, tdi_Place *place) {
    while (**at == '.' || **at == '[') {
        bool is_field = *(*at)++ == '.';
        if (!open_optional(place) || !(is_field ? enter_field : enter_index)(world, at, place))
            return false;
        place->names_entity = false;
    }
    return !place->name.failed;
}

bool tdi_place_read(const td_World *world, const char **at, tdi_Place *place) {
    tdi_skip_space(at);
    const TypeInfo *root = NULL;
    if (**at != '#' && !(root = tdi_take_type(world, at, TDI_STORED_ROLES, "a singleton or a component")))
        return false;
    place->entity = 0;
    if (!root || root->role == ROLE_COMPONENT) {
        place->entity = root ? choose_entity(world, at, root) : take_handle(world, at);
        if (!place->entity)
            return false;
    }
    enter(world, place, place->entity, root);
    place->names_entity = place->entity;
    return tdi_place_descend(world, at, place);
}

td_Entity tdi_take_entity(const td_World *world, const char **at) {
    if (tdi_at_end(at))
        return tdi_expected(*at, "an entity, such as #12.1, or a component that only one entity has");
    tdi_Place place = tdi_place();
    td_Entity entity = tdi_place_read(world, at, &place) ? tdi_place_entity(world, &place) : 0;
    tdi_place_free(&place);
    return entity;
}
