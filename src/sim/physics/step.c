#include "sim/physics/step.h"

#include "base/profile/zone.h"
#include "sim/physics/check.h"
#include "tandem/system.h"

#include <string.h>

enum {
    // With fewer contacts than this, a round is over before other threads could join in.
    LEAST_PARALLEL_CONTACTS = 256,
    // Only a band with this many pairs a body is worth searching for buried ones.
    HEAP_PAIRS_A_BODY = 8,
    // Parting bodies against a force feeds a crowd energy, which this round in every so many takes out.
    ROUNDS_A_CALMING = 4,
    STOP_BATCH = 128,
};

// Each band has a group of contacts. One more, the last, holds those of tall bodies from all bands.
typedef struct Round {
    tdi_Step *step;
    bool first, calming;
    uint8_t groups[TDI_MAX_GROUPS];
} Round;

tdi_Step *tdi_step_create(td_Allocator *allocator, int iterations) {
    tdi_Step *step = td_allocate(allocator, sizeof *step, _Alignof(tdi_Step));
    if (!step)
        return NULL;
    memset(step, 0, sizeof *step);
    step->allocator = allocator;
    step->iterations = iterations;
    return step;
}

static void check_memory(tdi_Step *step, bool enough) {
    if (!enough)
        atomic_store_explicit(&step->out_of_memory, true, memory_order_relaxed);
}

static bool had_memory(const tdi_Step *step) {
    return !atomic_load_explicit(&step->out_of_memory, memory_order_relaxed) ||
           td_error_set("out of memory for the contacts of %d colliders; raise max_memory, or overlap fewer",
                        step->bodies.count);
}

static tdi_Buffer *own_scratch(tdi_Step *step) {
    return &step->scratch[td_jobs_worker(step->jobs)].memory;
}

static void move_chunks(int begin, int end, void *user) {
    tdi_Step *step = user;
    tdi_Bounds *bounds = tdi_buffer_reserve(own_scratch(step), step->allocator, sizeof *bounds);
    check_memory(step, bounds);
    for (int chunk = begin; bounds && chunk < end; chunk++) {
        if (TDI_KERNEL_FOR(tdi_move, step->simd)(&step->bodies, chunk, bounds))
            check_memory(step, tdi_broad_deal(&step->broad, chunk, bounds, step->bodies.chunks[chunk].count));
        else
            atomic_store_explicit(&step->bad_body, true, memory_order_relaxed);
    }
}

static bool blame_first_bad_body(const tdi_Bodies *bodies, const td_World *world) {
    for (const tdi_Chunk *chunk = bodies->chunks; chunk < bodies->chunks + bodies->chunk_count; chunk++)
        for (int row = 0; row < chunk->count; row++)
            if (!tdi_physics_check(world, chunk->entities[row], &chunk->transforms[row],
                                   chunk->velocities ? &chunk->velocities[row] : NULL,
                                   &chunk->colliders[row]))
                return false;
    return false;
}

static void add_stops(tdi_Step *step, int band, const tdi_Pair *pairs, int count) {
    check_memory(step,
                 tdi_barriers_find(&step->bodies, pairs, count, &step->notes[band].stops, step->allocator));
}

static void find_free_stops(tdi_Step *step, int band) {
    const tdi_BandPairs *found = &step->broad.found[band];
    const tdi_PairList *local = found->sifted ? &found->deep.fixed : &found->local.fixed;
    step->notes[band].stops.count = 0;
    add_stops(step, band, local->pairs.data, local->count);
    add_stops(step, band, found->tall.fixed.pairs.data, found->tall.fixed.count);
}

static void add_struck_stops(tdi_Step *step, int band, const tdi_PairList *list) {
    tdi_Pair struck[STOP_BATCH];
    for (int first = 0; first < list->count; first += STOP_BATCH) {
        int count = list->count - first < STOP_BATCH ? list->count - first : STOP_BATCH;
        count = tdi_response_keep_struck(&step->response, (const tdi_Pair *)list->pairs.data + first, count,
                                         struck);
        add_stops(step, band, struck, count);
    }
}

// Only the bodies that were struck have left the paths that were checked before.
static void find_struck_stops(int begin, int end, void *user) {
    tdi_Step *step = user;
    for (int band = begin; band < end; band++) {
        step->notes[band].stops.count = 0;
        add_struck_stops(step, band, &step->broad.found[band].local.fixed);
        add_struck_stops(step, band, &step->broad.found[band].tall.fixed);
    }
}

static void apply_stops(tdi_Step *step) {
    for (int band = 0; band < step->broad.bands.count; band++)
        tdi_barriers_apply(&step->bodies, &step->notes[band].stops);
}

static void search_bands(int begin, int end, void *user) {
    tdi_Step *step = user;
    for (int band = begin; band < end; band++) {
        check_memory(step, tdi_broad_find(&step->broad, band, own_scratch(step)));
        find_free_stops(step, band);
    }
}

static bool move_bodies(tdi_Step *step, const td_World *world, float dt) {
    TDI_ZONE("move bodies");
    if (!tdi_bodies_collect(&step->bodies, world, step->allocator, dt) ||
        !tdi_broad_begin(&step->broad, &step->bodies, step->allocator, step->simd))
        return false;
    td_parallel_for(step->jobs, step->bodies.chunk_count, 1, move_chunks, step);
    return had_memory(step);
}

bool tdi_step_find_pairs(tdi_Step *step, const td_World *world, float dt) {
    step->jobs = td_world_jobs(world);
    step->simd = td_world_simd(world);
    atomic_store_explicit(&step->bad_body, false, memory_order_relaxed);
    atomic_store_explicit(&step->out_of_memory, false, memory_order_relaxed);
    if (!move_bodies(step, world, dt))
        return false;
    if (atomic_load_explicit(&step->bad_body, memory_order_relaxed))
        return blame_first_bad_body(&step->bodies, world);
    TDI_ZONE("find pairs");
    td_parallel_for(step->jobs, step->broad.bands.count, 1, search_bands, step);
    return had_memory(step);
}

static bool add_contacts(tdi_Step *step, int group, const tdi_PairList *list, bool dynamic, bool heaped) {
    const tdi_Pair *pairs = list->pairs.data;
    tdi_Pair batch[TDI_NARROW_BATCH];
    tdi_Manifold manifolds[TDI_NARROW_BATCH];
    for (int next = 0; next < list->count;) {
        int count = 0;
        for (; next < list->count && count < TDI_NARROW_BATCH; next++)
            if (!heaped || !tdi_response_buried(&step->response, pairs[next]))
                batch[count++] = pairs[next];
        count = tdi_narrow_collide(&step->bodies, step->simd, batch, count, manifolds);
        if (dynamic)
            count = tdi_drop_lone_gaps(manifolds, count);
        if (!tdi_response_add(&step->response, group, manifolds, count))
            return false;
    }
    return true;
}

// Sifting took each body to be at the end of its path. One that was stopped short is in two bands at most.
static const tdi_Pairs *local_pairs(const tdi_Step *step, int band) {
    const tdi_BandPairs *found = &step->broad.found[band];
    bool stopped = false;
    for (int other = band > 0 ? band - 1 : 0; other <= band + 1 && other < step->broad.bands.count; other++)
        stopped |= step->notes[other].stops.count > 0;
    return found->sifted && !stopped ? &found->close : &found->local;
}

static bool fill_group(tdi_Step *step, int group) {
    bool tall = group == step->broad.bands.count;
    const tdi_BandPairs *first = step->broad.found + (tall ? 0 : group),
                        *end = tall ? first + group : first + 1;
    int64_t most_bodies = 0;
    for (const tdi_BandPairs *band = first; band < end; band++) {
        const tdi_Pairs *pairs = tall ? &band->tall : local_pairs(step, group);
        int64_t paired = 2 * (int64_t)pairs->dynamic.count + pairs->fixed.count;
        most_bodies += paired < band->body_count ? paired : band->body_count;
    }
    if (!tdi_response_open(&step->response, group, (int)most_bodies))
        return false;
    for (const tdi_BandPairs *band = first; band < end; band++) {
        const tdi_Pairs *pairs = tall ? &band->tall : local_pairs(step, group);
        bool heaped = pairs->dynamic.count / HEAP_PAIRS_A_BODY > band->body_count;
        if (!add_contacts(step, group, &pairs->dynamic, true, heaped) ||
            !add_contacts(step, group, &pairs->fixed, false, false))
            return false;
    }
    return true;
}

static void solve_groups(int begin, int end, void *user) {
    const Round *round = user;
    tdi_Step *step = round->step;
    for (int i = begin; i < end; i++) {
        int group = round->groups[i];
        if (round->first)
            check_memory(step, fill_group(step, group));
        step->notes[group].moved = tdi_response_solve(&step->response, group, round->calming);
    }
}

// Solves the awake groups among `from`, `from` + 2 and so on below `to`, and wakes those that they disturb.
static void solve_alternate(Round *round, bool *awake, int from, int to) {
    tdi_Step *step = round->step;
    int count = 0, tall = step->broad.bands.count;
    int64_t contacts = round->first ? LEAST_PARALLEL_CONTACTS : 0;
    for (int group = from; group < to; group += 2)
        if (awake[group]) {
            round->groups[count++] = (uint8_t)group;
            contacts += round->first ? 0 : step->response.groups[group].bounce_count;
        }
    td_parallel_for(contacts >= LEAST_PARALLEL_CONTACTS ? step->jobs : NULL, count, 1, solve_groups, round);

    for (int i = 0; i < count; i++) {
        int group = round->groups[i];
        unsigned moved = step->notes[group].moved;
        if (moved & TDI_MOVED_SHARED) {
            for (int other = group == tall || group == 0 ? 0 : group - 1; other <= group + 1; other++)
                awake[other] = true;
            awake[tall] = true;
        }
        awake[group] = moved & TDI_MOVED_ANY;
    }
}

static void close_groups(int begin, int end, void *user) {
    tdi_Step *step = user;
    for (int group = begin; group < end; group++)
        tdi_response_close(&step->response, group);
}

static bool solve_contacts(tdi_Step *step) {
    TDI_ZONE("solve contacts");
    const int bands = step->broad.bands.count;
    if (!tdi_response_begin(&step->response, &step->bodies, step->allocator))
        return false;
    apply_stops(step);

    bool awake[TDI_MAX_GROUPS + 1];
    for (int group = 0; group <= bands; group++)
        awake[group] = true;
    for (int i = 0; i < step->iterations; i++) {
        Round round = {step, .first = i == 0, .calming = (step->iterations - 1 - i) % ROUNDS_A_CALMING == 0};
        solve_alternate(&round, awake, 0, bands);
        solve_alternate(&round, awake, 1, bands);
        solve_alternate(&round, awake, bands, bands + 1);
    }
    td_parallel_for(step->jobs, bands + 1, 1, close_groups, step);
    return true;
}

bool tdi_step_respond(tdi_Step *step, td_World *world) {
    const int bands = step->broad.bands.count;
    if (!solve_contacts(step))
        return false;
    TDI_ZONE("stop and report");
    td_parallel_for(step->jobs, bands, 1, find_struck_stops, step);
    apply_stops(step);
    if (!had_memory(step))
        return false;
    for (int group = 0; group <= bands; group++)
        if (!tdi_response_report(&step->response, group, world))
            return false;
    return true;
}
