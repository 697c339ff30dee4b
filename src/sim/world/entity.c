// The public calls on entities, components and singletons. Each has a short path for the usual case, and
// leaves everything else to a function that takes its time.
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/store/move.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"
#include "tandem/transform.h"

#define SLOW_PATH static __attribute__((noinline))

static bool may(const td_World *world, td_Type type, uint8_t access) {
    return TD_LIKELY(world && type < TD_MAX_TYPES && (world->access[type] & access));
}

SLOW_PATH bool spawn(td_World *world, const char *function, td_Prefab prefab, int count,
                     td_Entity *entities) {
    if (!tdi_check_active(world, function))
        return false;
    Sim *sim = world->sim;
    if (prefab >= (td_Prefab)sim->prefab_count)
        return tdi_refuse(world, "%s: this world has no prefab %u", function, prefab);
    if (count < 0)
        return tdi_refuse(world, "%s: the count is %d; expected 0 or more", function, count);
    const Prefab *chosen = &sim->prefabs[prefab];
    if (!tdi_is_immediate(world))
        return tdi_queue_spawn(world, prefab, count, entities);
    return tdi_store_spawn(&sim->store, sim->store.tables[chosen->table], chosen->values, count, entities) ||
           tdi_refuse(world, "%s: %s", function, td_error());
}

td_Entity td_spawn(td_World *world, td_Prefab prefab) {
    td_Entity entity = 0;
    if (TD_LIKELY(world && tdi_is_immediate(world) && prefab < (td_Prefab)world->sim->prefab_count)) {
        const Prefab *chosen = &world->sim->prefabs[prefab];
        entity = tdi_store_spawn_one(world->store, world->store->tables[chosen->table], chosen->values);
        return TD_LIKELY(entity) ? entity : tdi_refuse(world, "%s: %s", __func__, td_error());
    }
    return spawn(world, __func__, prefab, 1, &entity) ? entity : 0;
}

bool td_spawn_many(td_World *world, td_Prefab prefab, int count, td_Entity *entities) {
    return spawn(world, __func__, prefab, count, entities);
}

// The table of a living entity that can be changed at once without regard to parents, or null.
static inline const Table *plain_table(const td_World *world, td_Entity entity) {
    if (TD_UNLIKELY(!tdi_is_immediate(world)))
        return NULL;
    const Table *table = tdi_store_table_of(world->store, tdi_store_slot(world->store, entity));
    return TD_LIKELY(table->index && !table->related) ? table : NULL;
}

static bool change(td_World *world, const char *function, const Effect *effect) {
    if (!tdi_is_immediate(world))
        return tdi_effect_submit(world, effect);
    if (!tdi_store_alive(world->store, effect->entity))
        return tdi_report_dead(world, function, effect->entity);
    return tdi_effect_apply(world->sim, effect) || tdi_refuse(world, "%s: %s", function, td_error());
}

SLOW_PATH bool despawn(td_World *world, const char *function, td_Entity entity) {
    return tdi_check_active(world, function) && change(world, function, &(Effect){EFFECT_DESPAWN, entity});
}

bool td_despawn(td_World *world, td_Entity entity) {
    const Table *table = TD_LIKELY(world) ? plain_table(world, entity) : NULL;
    if (TD_UNLIKELY(!table || (table->owns && tdi_table_place(table, TD_SCENE_INDEX))))
        return despawn(world, __func__, entity);
    tdi_store_despawn(world->store, tdi_handle_index(entity));
    return true;
}

SLOW_PATH bool add_or_remove(td_World *world, const char *function, EffectKind kind, td_Entity entity,
                             td_Type component, const void *value) {
    const TypeInfo *type =
        tdi_check_active(world, function) ? tdi_check_role(world, function, component, ROLE_COMPONENT) : NULL;
    if (!type)
        return false;
    if (type->managed && !(kind == EFFECT_REMOVE && component == TD_SCENE_MEMBER)) {
        tdi_refuse_access(world, type, true, 0);
        return false;
    }
    if (type->has_limits && value && !tdi_value_check(type, value))
        return tdi_store_alive(world->store, entity)
                   ? tdi_refuse(world, "%s (entity %s)", td_error(), HANDLE_TEXT(entity))
                   : tdi_escalate(world);
    tdi_note_edit(world);
    return change(world, function, &(Effect){kind, entity, type, (void *)value});
}

SLOW_PATH bool add(td_World *world, td_Entity entity, td_Type component, const void *value) {
    const Table *table = may(world, component, ACCESS_GET_MUT) ? plain_table(world, entity) : NULL;
    const TypeInfo *type = table ? world->store->schema->types[component] : NULL;
    if (TD_UNLIKELY(!type || type->has_limits || tdi_table_place(table, component)))
        return add_or_remove(world, "td_add", EFFECT_ADD, entity, component, value);
    return TD_LIKELY(tdi_store_add(world->store, tdi_handle_index(entity), type, value)) ||
           tdi_refuse(world, "td_add: %s", td_error());
}

SLOW_PATH bool take_off(td_World *world, td_Entity entity, td_Type component) {
    if (TD_UNLIKELY(!may(world, component, ACCESS_GET_MUT) || !plain_table(world, entity)))
        return add_or_remove(world, "td_remove", EFFECT_REMOVE, entity, component, NULL);
    const TypeInfo *type = world->store->schema->types[component];
    return TD_LIKELY(tdi_store_remove(world->store, tdi_handle_index(entity), type)) ||
           tdi_refuse(world, "td_remove: %s", td_error());
}

static bool may_change_now(const td_World *world, td_Type component) {
    return may(world, component, ACCESS_GET_MUT) && TD_LIKELY(tdi_is_immediate(world));
}

bool td_add(td_World *world, td_Entity entity, td_Type component, const void *value) {
    if (may_change_now(world, component) && tdi_store_repeat_add(world->store, entity, component, value))
        return true;
    return add(world, entity, component, value);
}

bool td_remove(td_World *world, td_Entity entity, td_Type component) {
    if (may_change_now(world, component) && tdi_store_repeat_remove(world->store, entity, component))
        return true;
    return take_off(world, entity, component);
}

bool td_set_parent(td_World *world, td_Entity child, td_Entity parent) {
    if (!tdi_check_active(world, __func__))
        return false;
    if (parent && tdi_is_immediate(world) && !tdi_store_alive(world->store, parent))
        return tdi_report_dead(world, __func__, parent);
    tdi_note_edit(world);
    return change(world, __func__, &(Effect){EFFECT_SET_PARENT, child, .amount = parent});
}

bool td_alive(const td_World *world, td_Entity entity) {
    return tdi_check_readable(world, __func__) && tdi_store_alive(world->store, entity);
}

bool td_has(const td_World *world, td_Entity entity, td_Type component) {
    if (!may(world, component, ACCESS_GET) &&
        !(tdi_check_readable(world, __func__) && tdi_check_role(world, __func__, component, ROLE_COMPONENT)))
        return false;
    return tdi_table_place(tdi_store_table_of(world->store, tdi_store_slot(world->store, entity)), component);
}

int td_entity_count(const td_World *world) {
    return tdi_check_readable(world, __func__) ? world->store->alive : 0;
}

// For an access that `world` lacks: a stand-in, or null.
SLOW_PATH void *refuse(const td_World *world, const char *function, td_Type id, Role role, bool writing) {
    const TypeInfo *type =
        tdi_check_readable(world, function) ? tdi_check_role(world, function, id, role) : NULL;
    return type ? tdi_refuse_access(world, type, writing, 1) : NULL;
}

const char *tdi_readable_column(const td_World *world, const Table *table, td_Type type) {
    const char *before =
        world->access[type] & ACCESS_GET_BEFORE ? tdi_before_copy(world->call->system, table, type) : NULL;
    return before ? before : tdi_table_column(table, type)->data;
}

SLOW_PATH const void *get_before(const td_World *world, td_Entity entity, td_Type component) {
    if (!may(world, component, ACCESS_GET_BEFORE))
        return refuse(world, "td_get", component, ROLE_COMPONENT, false);
    Slot slot = tdi_store_slot(world->store, entity);
    const Table *table = tdi_store_table_of(world->store, slot);
    const char *data = tdi_readable_column(world, table, component);
    return data ? tdi_at(data, tdi_slot_row(slot), tdi_table_column(table, component)->size) : NULL;
}

const void *td_get(const td_World *world, td_Entity entity, td_Type component) {
    if (!may(world, component, ACCESS_GET))
        return get_before(world, entity, component);
    return tdi_store_get(world->store, entity, component);
}

void *td_get_mut(td_World *world, td_Entity entity, td_Type component) {
    if (!may(world, component, ACCESS_GET_MUT))
        return refuse(world, __func__, component, ROLE_COMPONENT, true);
    tdi_note_edit(world);
    void *value = tdi_store_get_mut(world->store, entity, component);
    if (TD_LIKELY(value))
        return value;
    if (tdi_store_alive(world->store, entity))
        td_error_set("%s: entity %s has no %s", __func__, HANDLE_TEXT(entity),
                     tdi_type(world, component)->name);
    else
        tdi_report_dead(world, __func__, entity);
    return NULL;
}

const void *td_singleton_get(const td_World *world, td_Type singleton) {
    if (!may(world, singleton, ACCESS_SINGLETON))
        return refuse(world, __func__, singleton, ROLE_SINGLETON, false);
    return tdi_store_singleton(world->store, tdi_type(world, singleton));
}

void *td_singleton_mut(td_World *world, td_Type singleton) {
    if (!may(world, singleton, ACCESS_SINGLETON_MUT))
        return refuse(world, __func__, singleton, ROLE_SINGLETON, true);
    tdi_note_edit(world);
    return tdi_store_singleton_mut(world->store, tdi_type(world, singleton));
}
