#include "sim/schedule/watcher.h"

#include "sim/schedule/system.h"
#include "sim/world/sim.h"

static void run(Watcher *watcher, System *system, SystemSet *done) {
    tdi_system_run(system);
    watcher->ran(watcher, system);
    tdi_system_set_add(done, system->position);
}

static bool is_ready(const System *system, const SystemSet *done) {
    uint64_t missing = 0;
    for (int i = 0; i < TD_COUNT(done->words); i++)
        missing |= system->awaited.words[i] & ~done->words[i];
    return !missing && !tdi_system_set_has(done, system->position);
}

// The latest that may run goes first. That alone leaves some pairs in their order, so in every other tick one
// system, each in its turn, starts as early as it can.
static void run_reordered(Sim *sim, System *const *systems, int count) {
    Watcher *watcher = sim->tick.watcher;
    SystemSet done = {0};
    uint64_t tick = tdi_clock(&sim->world)->tick;
    const System *hurried = tick % 2 ? NULL : systems[tick / 2 % count];
    for (int i = 0; hurried && i < count; i++)
        if (systems[i] == hurried || tdi_system_set_has(&hurried->awaited, systems[i]->position))
            run(watcher, systems[i], &done);
    for (int i = count; i-- > 0;) {
        if (is_ready(systems[i], &done)) {
            run(watcher, systems[i], &done);
            i = count;
        }
    }
}

void tdi_watched_segment_run(Sim *sim, const Segment *segment) {
    System *const *systems = sim->plan.ordered + segment->first;
    if (sim->tick.watcher->reorders) {
        run_reordered(sim, systems, segment->count);
        return;
    }
    SystemSet done = {0};
    for (int i = 0; i < segment->count; i++)
        run(sim->tick.watcher, systems[i], &done);
}
