#include "host/check/trace.h"

#include "base/core/fill.h"
#include "sim/world/sim.h"

#include <stdio.h>

#define IDLE_DIGEST 1

static void note_progress(tdi_Trace *trace) {
    atomic_fetch_add_explicit(&trace->progress->steps, 1, memory_order_relaxed);
}

static void part_at(tdi_Trace *trace, int slot) {
    int first = atomic_load(&trace->parted);
    while (slot < first && !atomic_compare_exchange_weak(&trace->parted, &first, slot)) {
    }
}

// A system that was not called has written nothing, and whether it is called follows from earlier slots.
static void observe(tdi_Trace *trace, int slot, tdi_Subject subject, bool idle) {
    note_progress(trace);
    const uint64_t *expected = trace->expected;
    if (trace->resting || (expected && (!expected[slot] || slot > atomic_load(&trace->parted))))
        return;
    uint64_t digest = idle ? IDLE_DIGEST : tdi_evidence_digest(trace->sim, subject) | 2;
    if (expected && digest == expected[slot])
        return;
    size_t place = (size_t)trace->row * trace->slot_count + slot;
    if (!idle)
        tdi_evidence_append(trace->sim, subject, &trace->evidence[place]);
    if (expected) {
        part_at(trace, slot);
        return;
    }
    trace->digests[place] = digest;
    trace->kept_bytes += trace->evidence[place].capacity;
}

static void begin(Watcher *watcher) {
    observe((tdi_Trace *)watcher, TDI_SLOT_MAIL, (tdi_Subject){TDI_SUBJECT_MAIL}, false);
}

static void ran(Watcher *watcher, const System *system) {
    tdi_Trace *trace = (tdi_Trace *)watcher;
    const Tick *tick = &trace->sim->tick;
    tdi_TracedSystem *traced = &trace->systems[system->position];
    bool called = atomic_exchange_explicit(&traced->called, false, memory_order_relaxed);
    traced->ever_called |= called;
    if (!tdi_tick_failed(tick))
        observe(trace, traced->first_slot + tick->substep * traced->stride,
                (tdi_Subject){TDI_SUBJECT_SYSTEM, system}, !called && !system->def.when);
}

static void spawned(Watcher *watcher, td_Entity provisional, const td_Entity *dealt, int count) {
    tdi_Trace *trace = (tdi_Trace *)watcher;
    for (int i = 0; !trace->expected && i < count; i++)
        td_array_push(&trace->landed, &(tdi_Landed){trace->row, provisional + i, dealt[i]});
}

// Stands in for the function of every system.
static void call_system(td_World *world, const td_Batch *batch) {
    tdi_Trace *trace = (tdi_Trace *)world->sim->tick.watcher;
    int position = world->call->system->position;
    tdi_TracedSystem *traced = &trace->systems[position];
    if (!atomic_load_explicit(&traced->called, memory_order_relaxed))
        atomic_store_explicit(&traced->called, true, memory_order_relaxed);
    atomic_short *running = &trace->progress->running[world->call->worker];
    short outer = atomic_load_explicit(running, memory_order_relaxed);
    atomic_store_explicit(running, (short)(position + 1), memory_order_relaxed);
    if (trace->fills_stack)
        tdi_fill_stack();
    traced->run(world, batch);
    atomic_store_explicit(running, outer, memory_order_relaxed);
}

// The systems of a group take each sub-step together.
static void deal_slots(tdi_Trace *trace) {
    const Plan *plan = &trace->sim->plan;
    trace->slot_count = TDI_SLOT_SYSTEMS;
    for (int i = 0; i < plan->segment_count; i++) {
        const Segment *last = &plan->segments[i];
        if (i + 1 < plan->segment_count && last[1].loop_start == last->loop_start)
            continue;
        int first = plan->segments[last->loop_start].first, count = last->first + last->count - first;
        for (int member = 0; member < count; member++) {
            trace->systems[first + member].first_slot = trace->slot_count + member;
            trace->systems[first + member].stride = count;
        }
        trace->slot_count += count * last->substeps;
    }
    trace->slot_count++;
}

static size_t place_count(const tdi_Trace *trace) {
    return (size_t)TDI_MAX_STRETCH * trace->slot_count;
}

tdi_Trace *tdi_trace_create(td_World *world, td_Allocator *allocator, tdi_Progress *progress) {
    Sim *sim = world->sim;
    tdi_Trace *trace =
        tdi_plan_prepare(sim) ? td_allocate(allocator, sizeof *trace, _Alignof(tdi_Trace)) : NULL;
    if (!trace)
        return NULL;
    *trace = (tdi_Trace){{begin, ran, spawned}, sim, allocator, progress};
    trace->landed = td_array(allocator, sizeof(tdi_Landed));
    deal_slots(trace);
    trace->digests = td_allocate(allocator, place_count(trace) * sizeof(uint64_t), _Alignof(uint64_t));
    trace->evidence =
        td_allocate(allocator, place_count(trace) * sizeof(tdi_TextBuilder), _Alignof(tdi_TextBuilder));
    if (!trace->digests || !trace->evidence)
        return NULL;
    for (size_t place = 0; place < place_count(trace); place++)
        trace->evidence[place] = (tdi_TextBuilder){allocator};
    for (int i = 0; i < sim->plan.count; i++) {
        System *system = sim->plan.ordered[i];
        snprintf(progress->systems[i], sizeof progress->systems[i], "%s", system->def.name);
        trace->systems[i].run = system->def.run;
        system->def.run = call_system;
    }
    sim->tick.watcher = &trace->watcher;
    return trace;
}

void tdi_trace_reorder(tdi_Trace *trace) {
    trace->watcher.reorders = true;
    // A plain system that is small is not cut into blocks.
    for (int i = 0; i < trace->sim->plan.count; i++)
        trace->sim->plan.ordered[i]->plain = false;
}

void tdi_trace_begin_stretch(tdi_Trace *trace) {
    for (size_t place = 0; trace->kept_bytes && place < place_count(trace); place++)
        tdi_text_free(&trace->evidence[place]);
    trace->kept_bytes = 0;
    trace->landed.count = 0;
}

void tdi_trace_begin_tick(tdi_Trace *trace, int index, const uint64_t *expected) {
    trace->row = expected ? 0 : index;
    trace->expected = expected;
    trace->world_ticks[trace->row] = tdi_clock(&trace->sim->world)->tick + 1;
    atomic_store(&trace->parted, trace->slot_count);
    memset(trace->digests + (size_t)trace->row * trace->slot_count, 0, trace->slot_count * sizeof(uint64_t));
    if (index == 0)
        observe(trace, TDI_SLOT_OPENING, (tdi_Subject){TDI_SUBJECT_STATE}, false);
}

void tdi_trace_end_tick(tdi_Trace *trace) {
    observe(trace, trace->slot_count - 1, (tdi_Subject){TDI_SUBJECT_STATE, .with_events = true}, false);
}

const System *tdi_trace_system_at(const tdi_Trace *trace, int slot) {
    for (int i = 0; i < trace->sim->plan.count; i++) {
        const System *system = trace->sim->plan.ordered[i];
        int offset = slot - trace->systems[i].first_slot, stride = trace->systems[i].stride;
        if (offset >= 0 && offset % stride == 0 && offset / stride < system->def.substeps)
            return system;
    }
    return NULL;
}

void tdi_trace_append_idle(const tdi_Trace *trace, tdi_TextBuilder *out) {
    for (int i = 0; i < trace->sim->plan.count; i++) {
        const td_SystemDef *def = &trace->sim->plan.ordered[i]->def;
        bool is_engine = strncmp(def->name, def->subsystem, strlen(def->subsystem)) == 0 &&
                         (strcmp(def->subsystem, "transform") == 0 || strcmp(def->subsystem, "physics") == 0);
        if (!trace->systems[i].ever_called && !is_engine)
            tdi_text_printf(out, "%s%s", out->length ? ", " : "", def->name);
    }
}
