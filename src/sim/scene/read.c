// Binding a cooked scene, entity by entity.
#include "base/profile/zone.h"
#include "sim/scene/binder.h"

#define VALUE_UNIT 16
#define MAX_OWN_COMPONENTS (TD_MAX_COMPONENTS - 6) // the rest are for those that the engine adds

static const tdi_SceneEntity *current(const Binder *binder) {
    return TDI_SLICE_AT(tdi_SceneEntity, binder->scene, binder->scene->entities) + binder->entity;
}

// A path that named no file has had its warning, and gets an id that no pack has.
static bool read_asset(const td_Data *data, td_Asset *asset, void *user) {
    const Binder *binder = user;
    const char *path = td_data_text(data, NULL);
    char shown[TDI_DESCRIPTION_SIZE];
    if (!path)
        return td_error_set("%s is no path; expected one such as \"assets/hero.png\"",
                            tdi_data_describe(data, shown));
    const tdi_SceneLink *link = tdi_scene_link(binder->scene, tdi_asset_link_name(path));
    *asset = link ? link->target & TDI_ASSET_ID_MASK : tdi_asset_id_for(path, 0);
    return true;
}

// In Tiled's JSON the members of a class have no types, so an object there is only a number.
static bool read_object_id(const Binder *binder, int64_t id, td_Entity *entity) {
    for (int i = 0; id && i < (int)binder->scene->entities.count; i++) {
        const td_Data *object = td_data_member(tdi_scene_data(binder->scene, i), "MapObject");
        if (td_data_integer(td_data_member(object, "id"), 0) == id) {
            *entity = (td_Entity)i + 1;
            return true;
        }
    }
    return !id;
}

static bool read_entity(const td_Data *data, td_Entity *entity, void *user) {
    Binder *binder = user;
    if (td_data_kind(data) == TD_DATA_INTEGER && read_object_id(binder, td_data_integer(data, 0), entity))
        return true;
    const char *name = td_data_text(data, NULL);
    const tdi_SceneLink *link =
        name ? tdi_scene_link(binder->scene,
                              tdi_entity_link_name(current(binder)->key, tdi_data_file(data), name))
             : NULL;
    char shown[TDI_DESCRIPTION_SIZE];
    if (!link)
        return td_error_set(
            "%s names no entity; expected a name from the top of this file, such as \"door\" or "
            "\"guard/sword\"",
            tdi_data_describe(data, shown));
    if (link->target == TDI_LINK_TO_NOBODY)
        return true;
    int number = tdi_scene_entity(binder->scene, link->target);
    if (number < 0) {
        number = (int)binder->scene->entities.count + binder->bound->outer.count;
        binder->failed |= !td_array_push(&binder->bound->outer, &link->target);
    }
    *entity = (td_Entity)number + 1;
    return true;
}

static const char *prefab_name_at(const void *user, int index) {
    return ((const Declared *)user)[index].name;
}

static void read_prefab(Binder *binder, const td_Data *prefab) {
    const char *name = td_data_text(prefab, NULL);
    if (!name || tdi_binder_start_from(binder, name))
        return;
    char shown[TDI_DESCRIPTION_SIZE];
    const td_Array *prefabs = &binder->vocabulary->prefabs;
    td_error_set("the game declares no prefab %s", tdi_describe_text(name, shown));
    tdi_error_add_choices_from(name, prefab_name_at, prefabs->items, prefabs->count);
    tdi_data_blame(prefab);
    tdi_binder_note(binder);
}

static const char *component_name_at(const void *user, int index) {
    const TypeInfo *type = tdi_schema_type(user, (td_Type)index);
    if (!type || type->role != ROLE_COMPONENT || type->hidden || type->managed)
        return NULL;
    return type->id < FIRST_DEALT_TYPE ? type->name + strlen("td.") : type->name;
}

static void refuse_component(Binder *binder, const td_Data *member) {
    const Schema *schema = binder->vocabulary->schema;
    const char *name = td_data_key(member);
    const TypeInfo *type = tdi_schema_find_as_written(schema, name);
    char shown[TDI_DESCRIPTION_SIZE];
    if (type && type->managed)
        td_error_set("%s is kept by the engine; use \"children\" or \"scene\"", type->name);
    else if (type && !type->hidden)
        td_error_set("%s is %s; expected a component", type->name, tdi_role_name(type->role));
    else if (!td_error_set("there is no component %s", tdi_describe_text(name, shown)))
        tdi_error_add_choices_from(name, component_name_at, schema, (int)schema->end);
    tdi_data_blame(member);
    tdi_binder_note(binder);
}

static void read_components(Binder *binder, const td_Data *entity) {
    for (int i = 0; i < td_data_count(entity); i++) {
        const td_Data *member = td_data_at(entity, i);
        const char *name = td_data_key(member);
        if (tdi_scene_is_keyword(name))
            continue;
        const TypeInfo *type = tdi_binder_type(binder, name, strlen(name));
        if (type && td_data_kind(member) == TD_DATA_NULL)
            tdi_binder_remove(binder, type);
        else if (type)
            tdi_binder_set(binder, type, NULL, member);
        else if (binder->bound->mistake_count <= MAX_MISTAKES)
            refuse_component(binder, member);
    }
}

static void limit_components(Binder *binder, const td_Data *entity) {
    int count = binder->cells.count - binder->first_cell;
    if (count <= MAX_OWN_COMPONENTS)
        return;
    td_error_set("this entity has %d components; expected at most %d", count, MAX_OWN_COMPONENTS);
    tdi_data_blame(entity);
    tdi_binder_note(binder);
    while (count-- > MAX_OWN_COMPONENTS)
        tdi_binder_remove(binder, ((const Cell *)binder->cells.items)[binder->cells.count - 1].type);
}

static void read_placed_scene(Binder *binder, const td_Data *path) {
    const TypeInfo *const *types = binder->vocabulary->schema->types;
    td_Scene scene = {.lands = 1};
    if (!binder->entity || td_data_kind(path) != TD_DATA_TEXT || !read_asset(path, &scene.file, binder))
        return;
    tdi_binder_add(binder, types[TD_SCENE], &scene);
    tdi_binder_add(binder, types[TD_TRANSFORM], NULL);
    binder->failed |= !td_array_push(&binder->bound->nested, &binder->entity);
}

static void read_one(Binder *binder, const td_Data *entity) {
    const char *kind = td_data_text(td_data_member(entity, "class"), "");
    read_prefab(binder, td_data_member(entity, "prefab"));
    if (*kind)
        tdi_binder_start_from(binder, kind);
    const TypeInfo *kind_type = *kind ? tdi_binder_type(binder, kind, strlen(kind)) : NULL;
    if (kind_type)
        tdi_binder_add(binder, kind_type, NULL);
    read_components(binder, entity);
    tdi_binder_match(binder, kind_type, td_data_member(entity, "properties"));
    limit_components(binder, entity);
    read_placed_scene(binder, td_data_member(entity, "scene"));
}

static bool read_all(Binder *binder) {
    const tdi_Scene *scene = binder->scene;
    if (!td_array_resize(&binder->starts, (int)scene->entities.count + 1))
        return false;
    int *starts = binder->starts.items;
    for (; !binder->failed && binder->entity < (int)scene->entities.count; binder->entity++) {
        if (binder->entity || scene->is_prefab)
            read_one(binder, tdi_scene_data(scene, binder->entity));
        starts[binder->entity + 1] = binder->first_cell = binder->cells.count;
    }
    td_Array *chunks = &binder->bound->chunks;
    if (binder->failed || !td_array_resize(chunks, (int)scene->chunks.count))
        return false;
    if (chunks->count)
        memcpy(chunks->items, TDI_SLICE_AT(char, scene, scene->chunks), chunks->count * chunks->item_size);
    return true;
}

Bound *tdi_bind(const Vocabulary *vocabulary, const tdi_Asset *asset) {
    TDI_ZONE("bind scene");
    td_Allocator *heap = vocabulary->allocator;
    Bound *bound = tdi_bound_create(heap, asset);
    if (!bound)
        return NULL;
    Binder binder = {
        vocabulary,
        asset->bytes,
        bound,
        {&bound->allocator, read_asset, read_entity, &binder},
        .cells = td_array(heap, sizeof(Cell)),
        .values = td_array(heap, VALUE_UNIT),
        .starts = td_array(heap, sizeof(int)),
        .types = td_hash_map(heap, sizeof(uintptr_t), sizeof(TypeInfo *)),
        .told = td_hash_map(heap, sizeof(uint64_t), 0),
    };
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool made = read_all(&binder) && tdi_binder_arrange(&binder);
    tdi_float_mode_restore(mode);
    for (int i = 0; i < binder.cells.count; i++) {
        const Cell *cell = (const Cell *)binder.cells.items + i;
        if (cell->type && cell->type->owns)
            tdi_value_destroy(cell->type, tdi_cell_value(&binder, cell));
    }
    td_array_free(&binder.cells);
    td_array_free(&binder.values);
    td_array_free(&binder.starts);
    td_hash_map_free(&binder.types);
    td_hash_map_free(&binder.told);
    if (!made)
        tdi_bound_free(bound);
    return made ? bound : NULL;
}
