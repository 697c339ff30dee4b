#include "sim/physics/step/step.h"

#include "sim/physics/joints/joints.h"
#include "sim/physics/solver/islands.h"
#include "sim/physics/step/clearing.h"
#include "sim/physics/step/foresight.h"
#include "sim/physics/step/maps.h"
#include "sim/physics/step/passes.h"
#include "sim/physics/step/sleep.h"
#include "sim/physics/step/touches.h"
#include "sim/world/sim.h"

// Fewer bodies than this are done sooner than another thread can join in.
#define BODIES_WORTH_SHARING 400

void *tdi_step_allocate(tdi_Step *step, size_t size) {
    void *memory = td_allocate(step->crew.allocator, size, TDI_FALSE_SHARING_RANGE);
    return memory ? memset(memory, 0, size) : NULL;
}

void tdi_step_choose_crew(tdi_Step *step, int bodies) {
    const bool shared = bodies >= BODIES_WORTH_SHARING || step->world->sim->options.split_seed;
    step->crew.jobs = shared ? td_world_jobs(step->world) : NULL;
}

static bool make_parts(tdi_Step *step) {
    if (step->roster)
        return true;
    step->fixed.tree = tdi_tree_create(step->crew.allocator);
    step->sleeping.tree = tdi_tree_create(step->crew.allocator);
    step->pair_search = tdi_pair_search_create(step->crew.allocator);
    step->sleep = tdi_step_allocate(step, sizeof *step->sleep);
    step->islands = tdi_step_allocate(step, sizeof *step->islands);
    step->clearing = tdi_step_allocate(step, sizeof *step->clearing);
    if (step->clearing && step->fixed.tree && step->sleeping.tree && step->pair_search && step->sleep &&
        step->islands)
        step->roster = tdi_step_allocate(step, sizeof *step->roster);
    return step->roster != NULL;
}

static bool find_awake(tdi_Step *step) {
    step->crew.jobs = td_world_jobs(step->world);
    if (!tdi_roster_update(step) || !tdi_tree_commit(step->fixed.tree) ||
        !tdi_tree_commit(step->sleeping.tree))
        return false;
    tdi_sleep_disturb_by_statics(step);
    if (!tdi_maps_review(step) || !tdi_joints_review(step) || !tdi_sleep_wake(step) || !tdi_gather(step))
        return false;
    tdi_sleep_disturb_by_awake(step);
    if (tdi_sleep_is_disturbed(step) && !(tdi_sleep_wake(step) && tdi_gather(step)))
        return false;
    return tdi_sleep_free_woken(step) && tdi_joints_gather(step) && tdi_maps_cover(step) && tdi_foresee(step);
}

static bool advance(tdi_Step *step) {
    return tdi_pairs_find(step->pair_search, &step->crew, step->pieces.at, step->bounds.at, step->piece_count,
                          &step->fixed, &step->pairs) &&
           tdi_contacts_make(step) && tdi_islands_find(step) && tdi_islands_solve(step) && tdi_finish(step);
}

bool tdi_step_run(tdi_Step *step) {
    if (!make_parts(step))
        return false;
    if (!find_awake(step) || !advance(step) || !tdi_touches_report(step) || !tdi_sleep_fall(step)) {
        tdi_roster_clear(step);
        return false;
    }
    tdi_roster_close(step);
    return tdi_strays_turn_off(step) && tdi_joints_finish(step);
}
