// spawn [PREFAB | "FILE"] [COMPONENT [{FIELDS}] | COMPONENT.PATH VALUE]...
#include "host/console/edits.h"

#include "sim/scene/cache.h"
#include "sim/scene/hooks.h"
#include "sim/world/sim.h"

typedef struct Draft {
    td_Asset file; // a prefab or a scene, whose root gets the values; or 0
    int count;
    const TypeInfo *types[TD_MAX_COMPONENTS];
    Sequence values[TD_MAX_COMPONENTS];
} Draft;

// The draft's value of that component, which starts as `from`.
static void *include(const td_World *world, Draft *draft, const TypeInfo *type, const void *from) {
    for (int i = 0; i < draft->count; i++)
        if (draft->types[i] == type)
            return type->size ? draft->values[i].items : &draft->values[i];
    if (draft->count == TD_MAX_COMPONENTS) {
        td_error_set("an entity has at most %d components", TD_MAX_COMPONENTS);
        return NULL;
    }
    draft->types[draft->count] = type;
    return tdi_hold_value(world, type, from, &draft->values[draft->count++]);
}

static const char *start_at(const void *user, int index) {
    const td_World *world = user;
    if (index < world->sim->prefab_count)
        return index ? world->sim->prefabs[index].name : NULL;
    const TypeInfo *type = tdi_type(world, (td_Type)(index - world->sim->prefab_count));
    bool offered = type && !type->hidden && !type->managed && type->role == ROLE_COMPONENT;
    return offered ? tdi_short_type_name(world, type) : NULL;
}

static bool take_file(tdi_Edit *edit, Draft *draft) {
    return tdi_edit_take_value(edit, "the file", tdi_type(edit->world, TD_ASSET), (Range){0}, &draft->file) &&
           tdi_scenes_obtain(edit->world->sim, draft->file);
}

static bool take_prefab(tdi_Edit *edit, Draft *draft) {
    const Sim *sim = edit->world->sim;
    const Schema *schema = &edit->world->foundation->schema;
    for (const Prefab *prefab = sim->prefabs + 1; prefab < sim->prefabs + sim->prefab_count; prefab++) {
        if (!tdi_accept_word(&edit->at, prefab->name))
            continue;
        tdi_text_printf(edit->canonical, " %s", prefab->name);
        const Table *table = sim->store.tables[prefab->table];
        for (int place = 1; place <= table->column_count; place++) {
            const TypeInfo *type = table->columns[place].type;
            if (!type->hidden && !type->managed && !include(edit->world, draft, type, prefab->values[place]))
                return false;
        }
        return true;
    }
    tdi_skip_space(&edit->at);
    const char *at = edit->at;
    char name[TDI_WORD_SIZE];
    tdi_take_name(&at, name);
    if (tdi_schema_find_as_written(schema, name))
        return true;
    tdi_expected(edit->at, "a prefab or a component");
    return tdi_error_add_choices_from(name[0] ? name : NULL, start_at, edit->world,
                                      sim->prefab_count + (int)schema->end);
}

static bool take_override(tdi_Edit *edit, Draft *draft, tdi_Place *place) {
    const TypeInfo *type = tdi_take_type(edit->world, &edit->at, TDI_ROLE_BIT(ROLE_COMPONENT), "a component");
    if (!type || !tdi_edit_check_writable(type))
        return false;
    place->root = place->type = type;
    place->value = include(edit->world, draft, type,
                           draft->file ? tdi_file_starting_value(edit->world->sim, draft->file, type) : NULL);
    tdi_text_append(&place->name, tdi_short_type_name(edit->world, type));
    if (!place->value || !tdi_place_descend(edit->world, &edit->at, place) || !tdi_place_exists(place))
        return false;
    const char *name = tdi_text_string(&place->name);
    if (place->entity || (place->holder_type && place->holder_type->kind == KIND_SET))
        return td_error_set("%s cannot be set in a spawn", name);
    tdi_text_printf(edit->canonical, " %s", name);
    bool has_value = tdi_accept_mark(&edit->at, '=') || place->type != type || *edit->at == '{';
    return !has_value || tdi_edit_take_value(edit, name, place->type, place->range, place->value);
}

static td_Entity create_from_file(Sim *sim, const Draft *draft) {
    td_Value values[TD_MAX_COMPONENTS];
    for (int i = 0; i < draft->count; i++)
        values[i] = (td_Value){draft->types[i]->id, draft->values[i].items};
    td_Entity root;
    return tdi_file_spawn_land(sim, &(FileSpawn){draft->file, 0, draft->count, values}, 1, &root) ? root : 0;
}

static td_Entity create_plain(Store *store, const Draft *draft) {
    Table *table = tdi_store_table(store, draft->types, draft->count);
    if (!table)
        return 0;
    const void *values[MAX_COLUMNS + 1] = {0};
    for (int i = 0; i < draft->count; i++)
        values[tdi_table_place(table, draft->types[i]->id)] = draft->values[i].items;
    return tdi_store_spawn_one(store, table, values);
}

static bool create(tdi_Edit *edit, const Draft *draft) {
    td_Entity entity =
        draft->file ? create_from_file(edit->world->sim, draft) : create_plain(edit->world->store, draft);
    if (entity)
        tdi_text_printf(edit->outcome, "spawned %s", HANDLE_TEXT(entity));
    return entity;
}

bool tdi_edit_spawn(tdi_Edit *edit) {
    Draft draft = {0};
    tdi_skip_space(&edit->at);
    bool ok = *edit->at == '"' || *edit->at == '@' ? take_file(edit, &draft) : take_prefab(edit, &draft);
    while (ok && !tdi_at_end(&edit->at)) {
        tdi_Place place = tdi_place();
        ok = take_override(edit, &draft, &place);
        tdi_place_free(&place);
        tdi_accept_mark(&edit->at, ',');
    }
    ok = ok && tdi_edit_is_complete(edit) && create(edit, &draft);
    for (int i = 0; i < draft.count; i++)
        tdi_sequence_free(draft.types[i], &draft.values[i]);
    return ok;
}
