// Creating and destroying a world.
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/scene/hooks.h"
#include "sim/store/state.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

#define MAX_ENTITIES (1 << 27)
#define MAX_UNDO_INTERVAL 4096

td_WorldOptions td_world_defaults(void) {
    return (td_WorldOptions){
        .tick_rate = 60,
        .max_entities = 1 << 22,
        .max_messages = 1 << 20,
        .max_memory = (size_t)4 << 30,
        .simd = td_simd_best(),
        .undo_interval = 64,
    };
}

static bool check_option(const char *name, int value, int least, int most) {
    return (value >= least && value <= most) ||
           td_error_set("td_world_create: %s is %d; expected %d to %d", name, value, least, most);
}

static bool check_options(const td_WorldOptions *options) {
    if (!td_simd_supported(options->simd))
        return td_error_set("td_world_create: this machine cannot run the instruction set %s",
                            td_simd_name(options->simd) ? td_simd_name(options->simd) : "that was asked for");
    return check_option("tick_rate", options->tick_rate, 1, 1000) &&
           check_option("max_entities", options->max_entities, 1, MAX_ENTITIES) &&
           check_option("max_messages", options->max_messages, 1, TD_MAX_ELEMENTS) &&
           check_option("undo_interval", options->undo_interval, 0, MAX_UNDO_INTERVAL);
}

static Foundation *create_foundation(td_Memory *memory, const td_WorldOptions *options) {
    td_Allocator *general = td_memory_allocator(memory, "world");
    td_Allocator *types = td_memory_allocator(memory, "types");
    Foundation *foundation =
        general && types ? td_allocate(types, sizeof *foundation, _Alignof(Foundation)) : NULL;
    if (!foundation)
        return NULL;
    atomic_init(&foundation->references, 1);
    atomic_init(&foundation->is_abandoned, false);
    foundation->output = NULL;
    foundation->output_lock = (tdi_Mutex){0};
    foundation->memory = memory;
    foundation->general = general;
    foundation->tables = td_memory_allocator(memory, "entities");
    foundation->collections = td_memory_allocator(memory, "collections");
    foundation->copies = td_memory_allocator(memory, "snapshots");
    foundation->tick_rate = options->tick_rate;
    foundation->simd = options->simd;
    foundation->assets = options->assets;
    bool made = foundation->tables && foundation->collections && foundation->copies &&
                tdi_schema_init(&foundation->schema, types, options->assets);
    return made ? foundation : NULL;
}

void tdi_foundation_release(Foundation *foundation) {
    if (atomic_fetch_sub(&foundation->references, 1) > 1)
        return;
    tdi_assets_leave(foundation->assets);
    td_memory_destroy(foundation->memory);
}

static Sim *create_sim(Foundation *foundation, const td_WorldOptions *options) {
    Sim *sim = td_allocate(foundation->general, sizeof *sim, _Alignof(Sim));
    if (!sim)
        return NULL;
    memset(sim, 0, sizeof *sim);
    sim->world = (td_World){&sim->store, sim->all_access, MODE_OWNER, foundation, sim, &sim->events};
    sim->options = *options;
    sim->options.jobs = NULL;
    tdi_remarks_init(&sim->remarks, foundation->general);
    sim->near.allocator = sim->probes.allocator = foundation->general;
    sim->mail.tasks = td_hash_map(foundation->general, sizeof(uint64_t), sizeof(Task *));
    if (!tdi_store_init(&sim->store, &foundation->schema, foundation->tables, foundation->collections) ||
        !tdi_journal_init(sim) || !tdi_declare_builtins(sim) || !tdi_transform_install(sim) ||
        !tdi_reserve(foundation->general, &sim->prefabs, &sim->prefab_capacity, 0, 1, sizeof(Prefab)) ||
        !td_world_set_schedule(&sim->world, options->jobs, options->schedule))
        return NULL;
    static const void *no_values[1];
    sim->prefabs[sim->prefab_count++] = (Prefab){"", EMPTY_TABLE, no_values};
    sim->store.max_alive = options->max_entities;
    ((Clock *)tdi_store_singleton_mut(&sim->store, foundation->clock))->seed = options->seed;
    return sim;
}

td_World *td_world_create(const td_WorldOptions *options) {
    td_WorldOptions chosen = options ? *options : td_world_defaults();
    if (!check_options(&chosen))
        return NULL;
    td_Memory *memory = td_memory_create(chosen.max_memory);
    Foundation *foundation = memory ? create_foundation(memory, &chosen) : NULL;
    Sim *sim = foundation ? create_sim(foundation, &chosen) : NULL;
    if (sim) {
        tdi_assets_join(chosen.assets);
        return &sim->world;
    }
    td_memory_destroy(memory);
    td_error_set("td_world_create: %s", td_error());
    return NULL;
}

void td_world_destroy(td_World *world) {
    if (!world || !tdi_check_owner(world, __func__))
        return;
    Sim *sim = world->sim;
    Foundation *foundation = world->foundation;
    tdi_tasks_stop(sim);
    tdi_scenes_forget(sim);
    tdi_plan_free_users(&sim->plan);
    // All goes with the memory in the end. Where a snapshot keeps that alive, the bulk goes now.
    if (atomic_load(&foundation->references) > 1) {
        tdi_store_free(&sim->store);
        tdi_store_free(&sim->journal.checkpoint);
        tdi_near_cache_free(&sim->near);
        tdi_probe_cache_free(&sim->probes);
        tdi_tick_free_memory(&sim->tick);
        td_memory_trim(foundation->memory);
        atomic_store(&foundation->is_abandoned, true);
    }
    tdi_foundation_release(foundation);
}

uint64_t td_world_hash(const td_World *world) {
    return tdi_check_owner(world, __func__) ? tdi_store_hash(world->store) : 0;
}

const td_Assets *td_world_assets(const td_World *world) {
    return TDI_GIVEN(world) ? world->foundation->assets : NULL;
}

td_Memory *td_world_memory(const td_World *world) {
    return TDI_GIVEN(world) ? world->foundation->memory : NULL;
}

td_Simd td_world_simd(const td_World *world) {
    return TDI_GIVEN(world) ? world->foundation->simd : TD_SIMD_SCALAR;
}
