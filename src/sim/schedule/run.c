// Running one system once. Whether its blocks go to other threads is decided by how long it took before,
// which is safe because the split cannot change the result.
#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "base/profile/zone.h"
#include "sim/schedule/system.h"
#include "sim/schedule/watcher.h"
#include "sim/world/sim.h"

// Reading the clock costs as much as an empty system, so only one run in so many is timed.
#define TIMING_INTERVAL 16

static inline void begin_call(Call *call, System *system, float dt, int first_block) {
    Sim *sim = system->sim;
    const uint8_t *access = system->mode == MODE_ALONE ? sim->all_access : system->access;
    call->world = (td_World){&sim->store, access, system->mode, sim->world.foundation, sim, NULL, call};
    call->batch.count = 0;
    call->batch.entities = NULL;
    call->batch.dt = dt;
    call->batch.user = system->def.user;
    call->batch.message = NULL;
    call->batch.target = 0;
    call->batch.player = -1;
    call->batch.source.world = &call->world;
    call->batch.source.terms = system->def.each;
    call->system = system;
    call->worker = td_jobs_worker(sim->tick.jobs);
    call->queue = tdi_tick_queue(&sim->tick, call->worker);
    call->first_block = first_block;
    call->output = NULL;
    call->ordinal = 0;
    call->spawn_end = 0;
}

// Runs from one block up to `most`, and returns how many.
static inline int run_some(Call *call, const Run *run, int block, int most, int *match_hint) {
    const System *system = run->system;
    if (system->handles)
        tdi_handler_run_block(call, run, block);
    else if (system->mode == MODE_EACH)
        return tdi_each_run_blocks(call, run, block, most, match_hint);
    else if (system->term_count)
        tdi_each_run_alone(call, run);
    else
        system->def.run(&call->world, &call->batch);
    return 1;
}

static void run_blocks(int begin, int end, void *user) {
    Run *run = user;
    const System *system = run->system;
    uint64_t start = run->timed ? tdi_clock_ns() : 0;
    Call call;
    begin_call(&call, run->system, run->dt, begin);
    int match_hint = 0;
    for (int block = begin; block < end && !tdi_tick_failed(&system->sim->tick);) {
        if (TD_LIKELY(!run->totals)) {
            block += run_some(&call, run, block, end - block, &match_hint);
            continue;
        }
        // Neighbouring blocks share cache lines, so the totals are kept here meanwhile.
        double *totals = run->totals + (size_t)block * system->fold_count;
        memcpy(call.totals, totals, system->fold_count * sizeof *totals);
        block += run_some(&call, run, block, 1, &match_hint);
        memcpy(totals, call.totals, system->fold_count * sizeof *totals);
    }
    if (run->timed)
        atomic_fetch_add_explicit(&run->ns, tdi_clock_ns() - start, memory_order_relaxed);
}

static void spread_blocks(Run *run) {
    System *system = run->system;
    const Sim *sim = system->sim;
    uint32_t seed = sim->options.split_seed;
    system->ns = system->ns_per_unit * (float)run->units;
    run->timed = sim->tick.jobs && system->runs++ % TIMING_INTERVAL == 0;
    bool worthwhile = seed || system->ns_per_unit == 0 || system->ns > WORTH_SHARING_NS;
    if (run->block_count > 1 && worthwhile && tdi_tick_splits(&sim->tick)) {
        uint64_t draw =
            seed ? tdi_mix64((uint64_t)seed << 32 ^ system->name_id ^ tdi_clock(&sim->world)->tick) : 0;
        td_parallel_for(sim->tick.jobs, run->block_count, 1 + (int)(draw % 3), run_blocks, run);
    } else if (TDI_PROFILING && run->block_count > 1) {
        td_parallel_for(NULL, run->block_count, 1, run_blocks, run); // notes that it could be shared
    } else if (TD_UNLIKELY(sim->tick.watcher) && sim->tick.watcher->reorders) {
        for (int block = run->block_count; block-- > 0;)
            run_blocks(block, block + 1, run);
    } else {
        run_blocks(0, run->block_count, run);
    }
    if (run->timed) {
        system->ns = (float)atomic_load_explicit(&run->ns, memory_order_relaxed) + 1;
        system->ns_per_unit = system->ns / (float)run->units;
    }
}

static bool condition_holds(const Run *run) {
    const System *system = run->system;
    Call call;
    begin_call(&call, run->system, run->dt, 0);
    call.world.mode = MODE_CONDITION;
    if (system->mode != MODE_ALONE)
        call.world.access = system->condition_access;
    bool holds = system->def.when(&call.world, system->def.user);
    if (call.output)
        tdi_output_join(run->system, call.queue, 1);
    return holds;
}

// Whether the clocks let it run in this tick, and for how long a time.
static bool keep_time(Run *run) {
    const System *system = run->system;
    const td_SystemDef *def = &system->def;
    const Tick *tick = &system->sim->tick;
    run->dt = def->real_clock ? tick->real_dt : tick->game_dt;
    if (!def->real_clock && !tick->scale && !system->handles)
        return false;
    if (TD_LIKELY(def->every == 1 && def->substeps == 1))
        return true;
    const Clock *clock = tdi_clock(&system->sim->world);
    double seconds =
        (def->real_clock ? 1 : (double)tick->scale / CLOCK_UNIT) / system->sim->options.tick_rate;
    run->dt = (float)(seconds * def->every / def->substeps);
    run->phase = (uint32_t)((def->real_clock ? clock->tick : clock->game_ticks) % def->every);
    return system->term_count || !run->phase;
}

static bool run_wanted(Run *run, td_Allocator *scratch) {
    System *system = run->system;
    if (system->handles)
        run->units = tdi_handler_prepare(run, scratch);
    else
        run->units = system->term_count ? tdi_each_prepare(run, scratch) : 1;
    if (run->units <= 0)
        return run->units == 0;
    if (system->mode != MODE_EACH)
        run->block_count = 1;
    if (system->fold_count) {
        run->totals = tdi_folds_begin(system, run->block_count, scratch);
        if (!run->totals)
            return false;
    }
    Audit audit;
    bool audited = tdi_audit_is_due(system);
    if (audited)
        tdi_audit_begin(system, &audit);
    spread_blocks(run);
    tdi_output_join(system, scratch, run->block_count);
    return (!audited || tdi_audit_end(system, &audit)) && (!system->fold_count || tdi_folds_land(run));
}

static __attribute__((noinline)) void run_in_full(System *system) {
    Sim *sim = system->sim;
    Run run = {.system = system};
    system->ns = 0;
    if (tdi_tick_failed(&sim->tick) || !keep_time(&run))
        return;
    td_Allocator *scratch = tdi_tick_queue(&sim->tick, td_jobs_worker(sim->tick.jobs));
    bool wanted = !system->def.when || condition_holds(&run);
    if ((system->handles && !tdi_handler_collect(system, wanted ? &run : NULL, scratch)) ||
        (wanted && !run_wanted(&run, scratch)))
        tdi_tick_fail(sim, system);
}

// Most runs are of a small plain system. It needs no blocks to share out, which are half of the overhead.
static inline __attribute__((always_inline)) bool is_small_and_plain(const System *system) {
    const Sim *sim = system->sim;
    const Tick *tick = &sim->tick;
    bool stays_here = !tick->jobs || (system->runs % TIMING_INTERVAL && system->ns <= WORTH_SHARING_NS &&
                                      !sim->options.split_seed);
    return system->plain && stays_here && (tick->scale || system->def.real_clock) &&
           system->tables_seen == sim->store.table_count &&
           !atomic_load_explicit(&tick->any_doomed, memory_order_relaxed) &&
           !(system->reads.count && tdi_audit_is_due(system));
}

static inline __attribute__((always_inline)) void run_small_and_plain(System *system) {
    const Sim *sim = system->sim;
    Call call;
    begin_call(&call, system, system->def.real_clock ? sim->tick.real_dt : sim->tick.game_dt, 0);
    system->ns = system->ns_per_unit * (float)tdi_each_run_plain(&call);
    system->runs++;
    if (call.output)
        tdi_output_join(system, call.queue, 1);
}

static __attribute__((noinline)) void run_in_zone(System *system) {
    TDI_ZONE_UNTIL_EXIT(0, tdi_zone_open(TDI_SPAN_SYSTEM, system->name_id, system->def.name));
    if (!is_small_and_plain(system)) {
        run_in_full(system);
        return;
    }
    // Its batches are how far it could be spread.
    int rows = 0;
    for (int i = 0; i < system->match_count; i++)
        rows += system->sim->store.tables[system->matches[i].table]->count;
    if (rows > system->def.batch_rows)
        tdi_zone_set_count((uint32_t)((rows - 1) / system->def.batch_rows + 1));
    run_small_and_plain(system);
}

void tdi_system_run(System *system) {
    if (system->plain && !system->match_count && system->tables_seen == system->sim->store.table_count)
        return;
    if (TDI_PROFILING)
        run_in_zone(system);
    else if (is_small_and_plain(system))
        run_small_and_plain(system);
    else
        run_in_full(system);
}

td_Allocator *td_scratch(const td_World *world) {
    if (!world || !world->call) {
        tdi_refuse(world, "%s can be called only in a system", __func__);
        return NULL;
    }
    Tick *tick = &world->sim->tick;
    int worker = td_jobs_worker(tick->jobs);
    if (worker < 0) {
        tdi_refuse(world, "%s cannot be called on a thread outside the world's pool", __func__);
        return NULL;
    }
    tick->lanes[worker].scratch.user = world->call->system;
    return &tick->lanes[worker].scratch.allocator;
}

td_Jobs *td_world_jobs(const td_World *world) {
    if (!tdi_check_active(world, __func__) || !world->call || world->mode == MODE_EACH)
        return NULL;
    return tdi_tick_splits(&world->sim->tick) ? world->sim->tick.jobs : NULL;
}
