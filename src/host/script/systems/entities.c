// The natives behind entities, prefabs, queries and input.
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"
#include "tandem/transform.h"

static bool after_change(tdi_Vm *vm, bool done) {
    vm->state.epoch += tdi_is_immediate(&vm->world);
    return done;
}

static bool tdi_lua_despawn(tdi_Vm *vm, double entity) {
    return after_change(vm, td_despawn(&vm->world, tdi_entity_from_lua(entity)));
}

static bool tdi_lua_remove(tdi_Vm *vm, double entity, td_Type component) {
    return after_change(vm, td_remove(&vm->world, tdi_entity_from_lua(entity), component));
}

static bool tdi_lua_set_parent(tdi_Vm *vm, double child, double parent) {
    return after_change(vm,
                        td_set_parent(&vm->world, tdi_entity_from_lua(child), tdi_entity_from_lua(parent)));
}

static bool tdi_lua_alive(tdi_Vm *vm, double entity) {
    return td_alive(&vm->world, tdi_entity_from_lua(entity));
}

static bool tdi_lua_has(tdi_Vm *vm, double entity, td_Type component) {
    return td_has(&vm->world, tdi_entity_from_lua(entity), component);
}

static bool tdi_lua_cancel(tdi_Vm *vm, double target, td_Type message) {
    return td_send_cancel(&vm->world, tdi_entity_from_lua(target), message);
}

// Prefabs never change once the game has loaded, so any VM may look. 0 if there is none of that name.
static td_Prefab tdi_lua_find_prefab(tdi_Vm *vm, const char *name) {
    const Sim *sim = vm->game->world->sim;
    for (int i = 1; i < sim->prefab_count; i++)
        if (strcmp(sim->prefabs[i].name, name) == 0)
            return (td_Prefab)i;
    return 0;
}

// Null past the last.
static const char *tdi_lua_prefab_name(tdi_Vm *vm, int prefab) {
    const Sim *sim = vm->game->world->sim;
    return prefab < sim->prefab_count ? sim->prefabs[prefab].name : NULL;
}

// What a prefab gives a component, or else its default. Not for the view, which cannot spawn.
static const uint8_t *tdi_lua_starting_value(tdi_Vm *vm, td_Prefab prefab, td_Type type) {
    const Sim *sim = vm->world.sim;
    int place = prefab && sim ? tdi_table_place(sim->store.tables[sim->prefabs[prefab].table], type) : 0;
    const void *value = place ? sim->prefabs[prefab].values[place] : NULL;
    return value ? value : tdi_type(&vm->world, type)->initial;
}

// Changes whenever rows move. Negative for a world that cannot be read.
static double tdi_lua_structure(tdi_Vm *vm) {
    return vm->world.mode <= MODE_PAST ? (double)vm->world.store->structure : -1;
}

// Lists the entities that match, if they fit, and returns how many there are.
static int tdi_lua_query(tdi_Vm *vm, td_Query *query, double *entities, int capacity) {
    int count = 0;
    for (td_Batch batch; td_query_next(&vm->world, query, &batch); count += batch.count)
        for (int i = 0; count + batch.count <= capacity && i < batch.count; i++)
            entities[count + i] = (double)(int64_t)batch.entities[i];
    return count;
}

static int tdi_lua_query_count(tdi_Vm *vm, const td_Query *query) {
    return td_query_count(&vm->world, query);
}

static bool tdi_lua_still_matches(tdi_Vm *vm, const td_Query *query, int term_count, double entity) {
    const Store *store = vm->world.store;
    const Table *table = tdi_store_table_of(store, tdi_store_slot(store, tdi_entity_from_lua(entity)));
    return table->index && tdi_terms_match(query->terms, term_count, table);
}

// Null past the last.
static const char *tdi_lua_action_name(tdi_Vm *vm, int action) {
    const Sim *sim = vm->game->world->sim;
    return action < sim->action_count ? sim->actions[action].name : NULL;
}

static int tdi_lua_action_axes(tdi_Vm *vm, int action) {
    return vm->game->options.action_axes[action];
}

static bool tdi_lua_player_present(tdi_Vm *vm, int player) {
    return td_player_present(&vm->world, player);
}

TDI_NATIVES(entities) = {
    TDI_NATIVE(bool, tdi_lua_despawn, tdi_Vm *, double),
    TDI_NATIVE(bool, tdi_lua_remove, tdi_Vm *, double, td_Type),
    TDI_NATIVE(bool, tdi_lua_set_parent, tdi_Vm *, double, double),
    TDI_NATIVE(bool, tdi_lua_alive, tdi_Vm *, double),
    TDI_NATIVE(bool, tdi_lua_has, tdi_Vm *, double, td_Type),
    TDI_NATIVE(bool, tdi_lua_cancel, tdi_Vm *, double, td_Type),
    TDI_NATIVE(td_Prefab, td_prefab, td_World *, const char *, const td_Value *),
    TDI_NATIVE(td_Prefab, tdi_lua_find_prefab, tdi_Vm *, const char *),
    TDI_NATIVE(const char *, tdi_lua_prefab_name, tdi_Vm *, int),
    TDI_NATIVE(const uint8_t *, tdi_lua_starting_value, tdi_Vm *, td_Prefab, td_Type),
    TDI_NATIVE(double, tdi_lua_structure, tdi_Vm *),
    TDI_NATIVE(int, tdi_lua_query, tdi_Vm *, td_Query *, double *, int),
    TDI_NATIVE(int, tdi_lua_query_count, tdi_Vm *, const td_Query *),
    TDI_NATIVE(bool, tdi_lua_still_matches, tdi_Vm *, const td_Query *, int, double),
    TDI_NATIVE(const char *, tdi_lua_action_name, tdi_Vm *, int),
    TDI_NATIVE(int, tdi_lua_action_axes, tdi_Vm *, int),
    TDI_NATIVE(bool, tdi_lua_player_present, tdi_Vm *, int),
    {0},
};
