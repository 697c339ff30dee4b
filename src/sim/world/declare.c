// Declaring types and prefabs.
#include "base/core/check.h"
#include "sim/scene/hooks.h"
#include "sim/world/sim.h"

#include <stdio.h>

static bool add_marks(Schema *schema, TypeInfo *component) {
    char name[96];
    snprintf(name, sizeof name, "%s.changed", component->name);
    td_TypeDef def = {name, .fields = (const td_Field[]){{"marks", .type = TD_U32}, {0}}};
    TypeInfo *marks = tdi_schema_add_record(schema, &def, ROLE_COMPONENT, true);
    Observers *observers =
        marks ? td_allocate(schema->allocator, sizeof *observers, _Alignof(Observers)) : NULL;
    if (!observers)
        return false;
    observers->count = 0;
    marks->observers = observers;
    component->marks = marks;
    return true;
}

// Padding inside optionals and collections is the engine's own affair.
static uint32_t padding_in(const TypeInfo *type) {
    if (type->kind == KIND_ARRAY)
        return type->count * padding_in(type->element);
    if (type->kind != KIND_RECORD)
        return 0;
    uint32_t padding = type->size;
    for (int i = 0; i < type->count; i++)
        padding -= type->fields[i].type->size - padding_in(type->fields[i].type);
    return padding;
}

static void report_padding(const TypeInfo *type) {
    const Field *before_gap = NULL;
    for (const Field *field = type->fields + type->count; field-- > type->fields;) {
        uint32_t end = field->offset + field->type->size;
        bool followed = end == type->size;
        for (int i = 0; i < type->count; i++)
            followed |= type->fields[i].offset == end;
        before_gap = !followed || padding_in(field->type) ? field : before_gap;
    }
    td_log(TD_LOG_WARNING,
           "component %s: %u of its %u bytes are padding or undescribed members, first %s '%s'. They are not "
           "state, "
           "and make hashing slower; order the fields from wide to narrow, and describe them all",
           type->name, padding_in(type), type->size, before_gap ? "in or after" : "before",
           before_gap ? before_gap->name : type->fields[0].name);
}

static uint8_t full_access(Role role) {
    if (role == ROLE_COMPONENT)
        return ACCESS_GET | ACCESS_GET_MUT;
    if (role == ROLE_SINGLETON)
        return ACCESS_SINGLETON | ACCESS_SINGLETON_MUT;
    return role == ROLE_MESSAGE ? ACCESS_SEND : 0;
}

// Keys count too.
static bool holds_entities(const TypeInfo *type) {
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++)
        if (holds_entities(type->fields[i].type))
            return true;
    return type->has_entity || (type->key && holds_entities(type->key)) ||
           (type->element && holds_entities(type->element));
}

static bool make_persistent(TypeInfo *type) {
    if (type->role != ROLE_SINGLETON)
        return td_error_set("%s is %s; only a singleton can be persistent", type->name,
                            tdi_role_name(type->role));
    for (int i = 0; i < type->count; i++)
        if (holds_entities(type->fields[i].type))
            return td_error_set(
                "%s is persistent, but its field '%s' holds an entity, which means nothing in "
                "another run; keep a name or a number instead",
                type->name, type->fields[i].name);
    type->persistent = true;
    return true;
}

TypeInfo *tdi_declare(Sim *sim, const td_TypeDef *def, Role role, bool hidden) {
    Schema *schema = &sim->world.foundation->schema;
    if (def->track_changes && role != ROLE_COMPONENT) {
        td_error_set("%s is %s; only a component can track changes", def->name, tdi_role_name(role));
        return NULL;
    }
    tdi_scenes_forget(sim);
    td_Type end = schema->end;
    TypeInfo *type = tdi_schema_add_record(schema, def, role, hidden);
    bool has_mailbox = role == ROLE_MESSAGE || role == ROLE_COMMAND || role == ROLE_TASK;
    if (!type || (def->persistent && !make_persistent(type)) ||
        (def->track_changes && !add_marks(schema, type)) ||
        !(has_mailbox ? tdi_mail_declare(sim, type) != NULL : tdi_store_add_singletons(&sim->store))) {
        tdi_schema_forget(schema, end);
        return NULL;
    }
    sim->all_access[type->id] = hidden ? 0 : full_access(role);
    if (TD_DEVELOPMENT && role == ROLE_COMPONENT && def->size && padding_in(type))
        report_padding(type);
    return type;
}

static td_Type declare(td_World *world, const char *function, const td_TypeDef *def, Role role) {
    if (!tdi_check_owner(world, function))
        return 0;
    if (!def)
        return td_error_set("%s: def is null", function);
    const TypeInfo *type = tdi_declare(world->sim, def, role, false);
    return type ? type->id : td_error_set("%s: %s", function, td_error());
}

td_Type td_component(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_COMPONENT);
}

td_Type td_singleton(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_SINGLETON);
}

td_Type td_message(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_MESSAGE);
}

td_Type td_event(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_EVENT);
}

td_Type td_command(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_COMMAND);
}

td_Type td_record(td_World *world, const td_TypeDef *def) {
    return declare(world, __func__, def, ROLE_VALUE);
}

td_Type td_enum(td_World *world, const char *name, const char *const *names) {
    if (!tdi_check_owner(world, __func__))
        return 0;
    const TypeInfo *type = tdi_schema_add_enum(&world->foundation->schema, name, names);
    return type ? type->id : td_error_set("%s: %s", __func__, td_error());
}

static bool check_part(const td_World *world, const char *function, td_Type id) {
    const TypeInfo *type = tdi_type(world, id);
    return (type && !type->hidden) || td_error_set("%s: this world has no type %u", function, id);
}

static td_Type container(td_World *world, const char *function, Kind kind, td_Type key, td_Type element,
                         int length) {
    bool keyed = kind == KIND_SET || kind == KIND_MAP;
    if (!tdi_check_owner(world, function) || (keyed && !check_part(world, function, key)) ||
        (kind != KIND_SET && !check_part(world, function, element)))
        return 0;
    const TypeInfo *type = tdi_schema_add_container(&world->foundation->schema, kind, tdi_type(world, key),
                                                    tdi_type(world, element), length);
    return type ? type->id : td_error_set("%s: %s", function, td_error());
}

td_Type td_optional_of(td_World *world, td_Type value) {
    return container(world, __func__, KIND_OPTIONAL, 0, value, 0);
}

td_Type td_array_of(td_World *world, td_Type element, int length) {
    return container(world, __func__, KIND_ARRAY, 0, element, length);
}

td_Type td_list_of(td_World *world, td_Type element) {
    return container(world, __func__, KIND_LIST, 0, element, 0);
}

td_Type td_grid_of(td_World *world, td_Type cell) {
    return container(world, __func__, KIND_GRID, 0, cell, 0);
}

td_Type td_set_of(td_World *world, td_Type key) {
    return container(world, __func__, KIND_SET, key, 0, 0);
}

td_Type td_map_of(td_World *world, td_Type key, td_Type value) {
    return container(world, __func__, KIND_MAP, key, value, 0);
}

td_Type td_type_find(const td_World *world, const char *name) {
    if (!TDI_GIVEN(world) || !TDI_GIVEN(name))
        return 0;
    const Schema *schema = &world->foundation->schema;
    const TypeInfo *type = tdi_schema_find_as_written(schema, name);
    if (type && !type->hidden)
        return type->id;
    td_error_set("unknown type '%s'", name);
    return tdi_schema_add_choices(schema, name, ~0U);
}

const char *td_type_name(const td_World *world, td_Type type) {
    return TDI_GIVEN(world) && check_part(world, __func__, type) ? tdi_type(world, type)->name : NULL;
}

size_t td_type_size(const td_World *world, td_Type type) {
    return TDI_GIVEN(world) && check_part(world, __func__, type) ? tdi_type(world, type)->size : 0;
}

// Returns how many there are, or -1.
static int check_prefab(const td_World *world, const td_Value *components, const TypeInfo **types) {
    int count = 0;
    for (; components && components[count].type; count++) {
        const TypeInfo *type = tdi_check_role(world, "its list", components[count].type, ROLE_COMPONENT);
        bool valid =
            type && tdi_check_value(world, type, components[count].value) &&
            (!type->managed || tdi_refuse_access(world, type, true, 0)) &&
            (count < TD_MAX_COMPONENTS || td_error_set("it has over %d components", TD_MAX_COMPONENTS));
        for (int i = 0; valid && i < count; i++)
            valid = types[i] != type || td_error_set("it has %s twice", type->name);
        if (!valid)
            return -1;
        types[count] = type;
    }
    return count;
}

static bool build_prefab(td_World *world, Prefab *prefab, const char *name, const td_Value *components) {
    Schema *schema = &world->foundation->schema;
    const TypeInfo *types[TD_MAX_COMPONENTS];
    int count = check_prefab(world, components, types);
    const Table *table = count < 0 ? NULL : tdi_store_table(world->store, types, count);
    if (!table)
        return false;
    size_t size = (table->column_count + 1) * sizeof(void *);
    *prefab =
        (Prefab){tdi_schema_keep_text(schema, name), table->index, td_allocate(schema->allocator, size, 8)};
    if (!prefab->name || !prefab->values)
        return false;
    memset(prefab->values, 0, size);
    for (int i = 0; i < count; i++) {
        const TypeInfo *type = types[i];
        void *value = td_allocate(schema->allocator, type->size + 1, 16);
        const void *given = components[i].value ? components[i].value : type->initial;
        if (!value || !tdi_value_construct(schema->allocator, type, value, given))
            return false;
        prefab->values[tdi_table_place(table, type->id)] = value;
    }
    return true;
}

td_Prefab td_prefab(td_World *world, const char *name, const td_Value *components) {
    if (!tdi_check_owner(world, __func__) || !tdi_check_name("a prefab", name))
        return 0;
    Sim *sim = world->sim;
    for (int i = 0; i < sim->prefab_count; i++)
        if (strcmp(sim->prefabs[i].name, name) == 0)
            return td_error_set("td_prefab: there is already a prefab named '%s'", name);
    tdi_scenes_forget(sim);
    if (!tdi_reserve(world->foundation->general, &sim->prefabs, &sim->prefab_capacity, sim->prefab_count,
                     sim->prefab_count + 1, sizeof(Prefab)) ||
        !build_prefab(world, &sim->prefabs[sim->prefab_count], name, components))
        return td_error_set("prefab %s: %s", name, td_error());
    return sim->prefab_count++;
}
