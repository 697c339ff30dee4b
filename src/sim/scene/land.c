// Copying a bound scene into the store, a column at a time.
#include "base/profile/zone.h"
#include "sim/scene/cache.h"
#include "sim/scene/hooks.h"
#include "sim/scene/members.h"
#include "sim/scene/stream.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

#define FEW_HANDLES 64

// The scenes that are landing around this one.
typedef struct Nest {
    td_Asset file;
    int depth;
    const struct Nest *outer;
} Nest;

static bool land_scene(Sim *sim, td_Entity scene, const Nest *outer);

static Table *table_for(Store *store, Group *group) {
    Table *table = group->table && group->table < store->table_count ? store->tables[group->table] : NULL;
    bool fits = table && table->column_count == group->table_columns;
    for (int i = 0; fits && i < group->type_count; i++)
        fits = tdi_table_place(table, group->types[i]->id);
    if (!fits && (table = tdi_store_table(store, group->types, group->type_count))) {
        group->table = table->index;
        group->table_columns = table->column_count;
    }
    return table;
}

// Gives `count` copies of the group's first row, in the last rows of the table.
static Table *spawn_rows(Store *store, Group *group, int count, td_Entity *entities) {
    Table *table = table_for(store, group);
    if (!table)
        return NULL;
    const void *values[MAX_COLUMNS + 1];
    memset(values, 0, (table->column_count + 1) * sizeof *values);
    for (int i = 0; group->count == 1 && i < group->type_count; i++)
        values[tdi_table_place(table, group->types[i]->id)] = group->columns[i];
    return tdi_store_spawn(store, table, values, count, entities) ? table : NULL;
}

static bool spawn_group(Store *store, Group *group, Handles handles) {
    Table *table = spawn_rows(store, group, group->count, NULL);
    if (!table)
        return false;
    int first = table->count - group->count;
    for (int row = 0; row < group->count; row++)
        handles.items[group->numbers[row]] = table->entities[first + row];
    for (int i = 0; group->count > 1 && i < group->type_count; i++) {
        const TypeInfo *type = group->types[i];
        void *values = tdi_column_at(tdi_table_column(table, type->id), (size_t)first);
        if (!tdi_values_assign(store->collections, type, values, group->count, group->columns[i],
                               group->count))
            return false;
    }
    return true;
}

// The `count` entities lie in a row from `first`.
static bool give_handles(Store *store, td_Entity first, int count, Handles handles) {
    Slot slot = tdi_store_slot(store, first);
    const Table *table = tdi_store_table_of(store, slot);
    for (const Column *column = table->columns + 1; column <= table->columns + table->column_count; column++)
        if ((column->type->has_entity || column->type->owns) &&
            !tdi_values_take_handles(store->collections, column->type,
                                     tdi_column_at(column, tdi_slot_row(slot)), count, handles))
            return false;
    return true;
}

static void place_group(Store *store, const Group *group, Handles handles, td_Type type) {
    const void *frame = tdi_frame_of(store, handles.items[0], type);
    const TypeInfo *info = store->schema->types[type];
    void *values = tdi_store_get(store, handles.items[group->numbers[0]], type);
    if (values && frame && !tdi_value_equal(info, frame, info->initial))
        for (int row = 0; row < group->count; row++)
            tdi_transform_lift_any(type, frame, tdi_at(values, (size_t)row, info->size));
}

static bool spawn_members(Store *store, const Bound *bound, Handles handles) {
    Group *groups = bound->groups.items, *end = groups + bound->groups.count;
    for (Group *group = groups + 1; group < end; group++)
        if (!spawn_group(store, group, handles))
            return false;
    for (const Group *group = groups; group < end; group++) {
        if (!give_handles(store, handles.items[group->numbers[0]], group->count, handles))
            return false;
        if (group > groups && !group->is_attached) {
            place_group(store, group, handles, TD_TRANSFORM);
            place_group(store, group, handles, TD_TRANSFORM3);
        }
    }
    for (const Group *group = groups + 1; group < end; group++)
        for (int row = 0; group->is_attached && row < group->count; row++)
            tdi_transform_refresh(store, handles.items[group->numbers[row]]);
    return true;
}

// The root has its components, with numbers for entities. After a failure its caller despawns it.
static bool populate(Sim *sim, const Bound *bound, td_Entity root, const Nest *nest) {
    Store *store = &sim->store;
    td_Allocator *heap = sim->world.foundation->general;
    td_Entity few[FEW_HANDLES];
    Handles handles = {few, bound->rows.count + bound->outer.count};
    size_t size = (size_t)handles.count * sizeof(td_Entity);
    if (!tdi_store_admit(store, bound->rows.count - 1) ||
        (handles.count > FEW_HANDLES && !(handles.items = td_allocate(heap, size, sizeof(td_Entity)))))
        return false;
    memset(handles.items, 0, size);
    handles.items[0] = root;
    tdi_find_outer(store, bound, root, handles);
    bool done = spawn_members(store, bound, handles);
    // Their relations may be half made.
    for (int i = 1; !done && i < bound->rows.count; i++)
        if (handles.items[i])
            tdi_store_despawn(store, tdi_handle_index(handles.items[i]));
    if (!done && bound->is_prefab)
        tdi_store_despawn(store, tdi_handle_index(root));
    for (int i = 0; done && i < bound->nested.count; i++)
        done = land_scene(sim, handles.items[((const int *)bound->nested.items)[i]], nest);
    if (handles.items != few)
        td_release(heap, handles.items, size, sizeof(td_Entity));
    return done;
}

static bool check_nest(const Sim *sim, const Bound *bound, const Nest *nest) {
    const Nest *same = nest->outer;
    while (same && same->file != nest->file)
        same = same->outer;
    if (!same && nest->depth <= MAX_SCENE_NESTING && !bound->is_prefab)
        return true;
    const char *path = tdi_scene_entry(&sim->world, bound->file)->path;
    if (bound->is_prefab)
        return td_error_set("%s is a prefab; spawn it, or in a scene use \"prefab\"", path);
    return same ? td_error_set("%s places itself, by way of %s", path,
                               tdi_scene_entry(&sim->world, nest->outer->file)->path)
                : td_error_set("%s lies more than %d scenes deep", path, MAX_SCENE_NESTING);
}

static bool land_scene(Sim *sim, td_Entity scene, const Nest *outer) {
    Store *store = &sim->store;
    td_Scene *state = tdi_store_get_mut(store, scene, TD_SCENE);
    td_SceneLoaded news = {state->file};
    const Bound *bound = tdi_scenes_obtain(sim, state->file);
    Nest nest = {bound ? bound->file : 0, outer ? outer->depth + 1 : 1, outer};
    if (!bound || !check_nest(sim, bound, &nest))
        return false;
    TDI_ZONE("land scene");
    state->lands = 0;
    const Group *root = bound->groups.items;
    for (int i = 0; i < root->type_count; i++)
        if (!tdi_entity_add(store, scene, root->types[i], root->columns[i]))
            return false;
    // Timers fire after scenes have landed, so this is the current tick or the next.
    Timer timer = {.due = tdi_clock(&sim->world)->tick, .target = scene};
    return populate(sim, bound, scene, &nest) &&
           tdi_timer_start(sim, store->schema->types[TD_SCENE_LOADED], TIMER_TICKS, timer, &news);
}

bool tdi_scene_land(Sim *sim, td_Entity scene) {
    return land_scene(sim, scene, NULL) && tdi_chunk_recall(&sim->store, scene);
}

td_Entity tdi_scene_create(Sim *sim, td_Asset file, uint64_t lands) {
    Store *store = &sim->store;
    const TypeInfo *types[] = {store->schema->types[TD_SCENE], store->schema->types[TD_TRANSFORM]};
    Table *table = tdi_store_table(store, types, TD_COUNT(types));
    td_Entity scene = table ? tdi_store_spawn_one(store, table, (const void * [TD_COUNT(types) + 1]){0}) : 0;
    if (scene)
        *(td_Scene *)tdi_store_get_mut(store, scene, TD_SCENE) = (td_Scene){file, lands};
    return scene;
}

static bool give_values(Store *store, td_Entity root, const FileSpawn *spawn) {
    for (const td_Value *given = spawn->values; given < spawn->values + spawn->value_count; given++)
        if (!tdi_store_add(store, tdi_handle_index(root), store->schema->types[given->type], given->value))
            return false;
    return true;
}

static bool spawn_scene(Sim *sim, const FileSpawn *spawn, td_Entity *root) {
    uint64_t lands = tdi_clock(&sim->world)->tick + (uint64_t)(spawn->delay ? spawn->delay : 1);
    *root = tdi_scene_create(sim, spawn->file, lands);
    return *root && give_values(&sim->store, *root, spawn) && (spawn->delay || tdi_scene_land(sim, *root));
}

bool tdi_bound_spawn(Sim *sim, const Bound *bound, const FileSpawn *spawn, td_Entity *root) {
    Store *store = &sim->store;
    if (!tdi_store_admit(store, bound->rows.count) || !spawn_rows(store, bound->groups.items, 1, root))
        return false;
    if (give_values(store, *root, spawn))
        return populate(sim, bound, *root, NULL);
    tdi_store_despawn(store, tdi_handle_index(*root));
    return false;
}

// For a prefab of one entity, which can refer only to itself.
static bool spawn_copies(Store *store, const Bound *bound, int count, td_Entity *roots) {
    const Table *table = spawn_rows(store, bound->groups.items, count, roots);
    for (int place = 1; table && place <= table->column_count; place++) {
        const Column *column = &table->columns[place];
        bool names_entities = tdi_type_names_entities(column->type);
        for (int i = 0; names_entities && i < count; i++)
            if (!tdi_values_take_handles(store->collections, column->type,
                                         tdi_column_at(column, (size_t)table->count - count + i), 1,
                                         (Handles){roots + i, 1}))
                return false;
    }
    return table;
}

bool tdi_file_spawn_land(Sim *sim, const FileSpawn *spawn, int count, td_Entity *roots) {
    Store *store = &sim->store;
    const Bound *bound = spawn->delay ? NULL : tdi_scenes_obtain(sim, spawn->file);
    memset(roots, 0, (size_t)count * sizeof *roots);
    bool done = bound || spawn->delay, is_prefab = bound && bound->is_prefab;
    if (is_prefab && bound->rows.count == 1 && !spawn->value_count)
        done = spawn_copies(store, bound, count, roots);
    else
        for (int i = 0; done && i < count; i++)
            done = is_prefab ? tdi_bound_spawn(sim, bound, spawn, roots + i)
                             : spawn_scene(sim, spawn, roots + i);
    for (int i = 0; !done && i < count; i++)
        if (tdi_store_alive(store, roots[i]))
            tdi_entity_despawn(store, roots[i]);
    return done;
}

const void *tdi_file_starting_value(Sim *sim, td_Asset file, const TypeInfo *type) {
    const Bound *bound = tdi_scenes_obtain(sim, file);
    const void *value = bound ? tdi_bound_value(bound, 0, type->id) : NULL;
    return value ? value : type->initial;
}
