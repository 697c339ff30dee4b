// The four schedules. No thread is in charge: whoever finishes the last system of a segment lands its
// effects and starts the next.
#include "base/profile/zone.h"
#include "sim/schedule/system.h"
#include "sim/schedule/watcher.h"
#include "sim/world/sim.h"

static void run_from(void *first);

static void finish_segment(Sim *sim) {
    Tick *tick = &sim->tick;
    const Segment *segment = &sim->plan.segments[tick->segment];
    tdi_effects_land(sim, sim->plan.ordered + segment->first, segment->count);
    td_frame_memory_reset(tick->queues);
    atomic_store_explicit(&tick->any_doomed, false, memory_order_relaxed);
    if (segment->substeps > 1 && ++tick->substep < segment->substeps) {
        tick->segment = segment->loop_start;
        return;
    }
    if (segment->substeps > 1)
        tick->substep = 0;
    tick->segment++;
}

// Whether the segment's systems should go to other threads, by what they cost last time.
static bool is_shared(const Sim *sim, const Segment *segment) {
    if (!sim->tick.jobs || sim->tick.schedule == TD_SCHEDULE_FORK_JOIN)
        return false;
    if (sim->tick.schedule == TD_SCHEDULE_PINNED || sim->options.split_seed)
        return true;
    float total = 0, longest = 0;
    for (int i = segment->first; i < segment->first + segment->count; i++) {
        total += sim->plan.ordered[i]->ns;
        longest = td_maxf(longest, sim->plan.ordered[i]->ns);
    }
    return total - longest > WORTH_SHARING_NS;
}

static int worker_of(const Sim *sim, const System *system) {
    int worker = sim->plan.subsystems[system->subsystem].worker;
    return (worker < 0 ? system->subsystem + 1 : worker) % sim->tick.lane_count;
}

// Starts a system that no longer waits. The first that may run on this thread is kept for it.
static void release(Sim *sim, System *system, System **kept) {
    Tick *tick = &sim->tick;
    bool pinned = tick->schedule == TD_SCHEDULE_PINNED;
    int worker = pinned ? worker_of(sim, system) : 0;
    if (!*kept && (!pinned || worker == td_jobs_worker(tick->jobs))) {
        *kept = system;
        return;
    }
    if (!(pinned ? td_jobs_submit_to(tick->jobs, worker, run_from, system, &tick->counter)
                 : td_jobs_submit(tick->jobs, run_from, system, &tick->counter)))
        tdi_tick_fail(sim, system);
    if (TDI_PROFILING)
        tdi_zone_gap();
}

static bool was_last(Tick *tick) {
    return atomic_fetch_sub_explicit(&tick->unfinished, 1, memory_order_acq_rel) == 1;
}

// Goes on until a segment is in the hands of the pool, and returns a system of it for this thread, if any.
static System *start_segments(Sim *sim) {
    Tick *tick = &sim->tick;
    for (; tick->segment < sim->plan.segment_count && !tdi_tick_failed(tick); finish_segment(sim)) {
        tick->segment_stamp = ++sim->store.clock;
        const Segment *segment = &sim->plan.segments[tick->segment];
        System *const *systems = sim->plan.ordered + segment->first;
        if (!is_shared(sim, segment)) {
            if (TD_UNLIKELY(tick->watcher))
                tdi_watched_segment_run(sim, segment);
            else
                for (int i = 0; i < segment->count; i++)
                    tdi_system_run(systems[i]);
            continue;
        }
        // This thread counts as one more, so that the segment cannot end while it is still being started.
        atomic_store_explicit(&tick->unfinished, segment->count + 1, memory_order_relaxed);
        for (int i = 0; i < segment->count; i++)
            atomic_store_explicit(&systems[i]->waiting, systems[i]->predecessor_count, memory_order_relaxed);
        System *kept = NULL;
        for (int i = 0; i < segment->count; i++)
            if (!systems[i]->predecessor_count)
                release(sim, systems[i], &kept);
        if (!was_last(tick))
            return kept;
    }
    return NULL;
}

static void run_from(void *first) {
    if (TDI_PROFILING)
        tdi_zone_gap();
    for (System *system = first, *kept; system; system = kept) {
        Sim *sim = system->sim;
        tdi_system_run(system);
        if (TD_UNLIKELY(sim->tick.watcher))
            sim->tick.watcher->ran(sim->tick.watcher, system);
        kept = NULL;
        for (int i = 0; i < system->successor_count; i++)
            if (atomic_fetch_sub_explicit(&system->successors[i]->waiting, 1, memory_order_acq_rel) == 1)
                release(sim, system->successors[i], &kept);
        if (was_last(&sim->tick)) {
            finish_segment(sim);
            kept = start_segments(sim);
        }
    }
}

void tdi_tick_execute(Sim *sim) {
    sim->tick.segment = sim->tick.substep = 0;
    if (TD_UNLIKELY(sim->tick.watcher))
        sim->tick.watcher->begin(sim->tick.watcher);
    run_from(start_segments(sim));
    if (!td_jobs_done(&sim->tick.counter)) {
        TDI_SPAN(TDI_SPAN_WAIT, "wait");
        td_jobs_wait(sim->tick.jobs, &sim->tick.counter);
    }
}
