#include "pair_oracle.h"

#include "tandem/system.h"
#include "tandem/world.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// The bounds of a body's path, and how far single precision may have moved them.
typedef struct Box {
    double min[2], max[2], doubt;
    bool fixed;
} Box;

static Box box_of(const tdi_Chunk *chunk, int row) {
    const td_Collider *collider = &chunk->colliders[row];
    td_Vec2 end = chunk->transforms[row].position, start = chunk->velocities ? chunk->starts[row] : end;
    double half[2] = {collider->radius, collider->radius}, inner = collider->radius;
    if (collider->shape == TD_COLLIDER_BOX) {
        double angle = chunk->transforms[row].angle, cosine = fabs(cos(angle)), sine = fabs(sin(angle));
        half[0] = (cosine * collider->size.x + sine * collider->size.y) / 2;
        half[1] = (sine * collider->size.x + cosine * collider->size.y) / 2;
        inner = td_minf(collider->size.x, collider->size.y) / 2;
    }
    const double starts[2] = {start.x, start.y}, ends[2] = {end.x, end.y};
    Box box = {.fixed = chunk->fixed};
    for (int axis = 0; axis < 2; axis++) {
        double reach = half[axis] + inner * TDI_CONTACT_MARGIN / 2;
        box.min[axis] = fmin(starts[axis], ends[axis]) - reach;
        box.max[axis] = fmax(starts[axis], ends[axis]) + reach;
        box.doubt += FLT_EPSILON * (fabs(box.min[axis]) + fabs(box.max[axis]) + reach);
    }
    return box;
}

// `benefit` is 1 to count a doubtful pair in, and -1 to count it out.
static bool overlap(const Box *a, const Box *b, double benefit) {
    double slack = benefit * (a->doubt + b->doubt);
    return ((a->min[0] <= b->max[0] + slack) & (b->min[0] <= a->max[0] + slack)) &&
           a->min[1] <= b->max[1] + slack && b->min[1] <= a->max[1] + slack && !(a->fixed && b->fixed);
}

typedef struct Audit {
    const tdi_Bodies *bodies;
    Box *boxes;
    int *first_band; // in whose local pairs each body appears, from 1
    uint64_t *keys;
    int count, certain;
} Audit;

static int index_of(const tdi_Bodies *bodies, tdi_BodyId id) {
    return tdi_body_chunk(bodies, id)->first + tdi_body_row(id);
}

static bool note_band(Audit *audit, int body, int band) {
    if (!audit->first_band[body])
        audit->first_band[body] = band + 1;
    return audit->boxes[body].fixed || band <= audit->first_band[body] ||
           td_error_set("body %d is in local pairs of bands that run together", body);
}

// `band` is -1 for tall pairs.
static bool audit_list(Audit *audit, const tdi_PairList *list, bool fixed, int band) {
    const tdi_Pair *pairs = list->pairs.data;
    for (int i = 0; i < list->count; i++) {
        int a = index_of(audit->bodies, pairs[i].a), b = index_of(audit->bodies, pairs[i].b);
        if (a == b || !overlap(&audit->boxes[a], &audit->boxes[b], 1))
            return td_error_set("bodies %d and %d are no pair", a, b);
        if (audit->boxes[a].fixed || audit->boxes[b].fixed != fixed)
            return td_error_set("bodies %d and %d are in the wrong list", a, b);
        if (band >= 0 && !(note_band(audit, a, band) && note_band(audit, b, band)))
            return false;
        audit->certain += overlap(&audit->boxes[a], &audit->boxes[b], -1);
        audit->keys[audit->count++] = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    }
    return true;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static bool audit_all(Audit *audit, const tdi_Broad *broad) {
    const tdi_Bodies *bodies = audit->bodies;
    for (const tdi_Chunk *chunk = bodies->chunks; chunk < bodies->chunks + bodies->chunk_count; chunk++)
        for (int row = 0; row < chunk->count; row++)
            audit->boxes[chunk->first + row] = box_of(chunk, row);

    for (int band = 0; band < broad->bands.count; band++) {
        const tdi_BandPairs *found = &broad->found[band];
        if (!audit_list(audit, &found->local.dynamic, false, band) ||
            !audit_list(audit, &found->local.fixed, true, band) ||
            !audit_list(audit, &found->tall.dynamic, false, -1) ||
            !audit_list(audit, &found->tall.fixed, true, -1))
            return false;
    }
    qsort(audit->keys, audit->count, sizeof *audit->keys, compare_keys);
    for (int i = 1; i < audit->count; i++)
        if (audit->keys[i] == audit->keys[i - 1])
            return td_error_set("a pair was found twice");

    int expected = 0;
    for (int a = 0; a < bodies->count; a++)
        for (int b = a + 1; b < bodies->count; b++)
            expected += overlap(&audit->boxes[a], &audit->boxes[b], -1);
    return audit->certain == expected || td_error_set("found %d of %d pairs", audit->certain, expected);
}

int check_pairs(const tdi_Step *step) {
    size_t pairs = 1, bodies = step->bodies.count + 1;
    for (int band = 0; band < step->broad.bands.count; band++) {
        const tdi_BandPairs *found = &step->broad.found[band];
        pairs += found->local.dynamic.count + found->local.fixed.count + found->tall.dynamic.count +
                 found->tall.fixed.count;
    }
    Audit audit = {.bodies = &step->bodies,
                   .boxes = calloc(bodies, sizeof(Box)),
                   .first_band = calloc(bodies, sizeof(int)),
                   .keys = calloc(pairs, sizeof(uint64_t))};
    bool right = audit.boxes && audit.first_band && audit.keys && audit_all(&audit, &step->broad);
    free(audit.boxes);
    free(audit.first_band);
    free(audit.keys);
    return right ? audit.count : -1;
}

bool install_probe(td_World *world, td_BatchFunction *run, td_Allocator *allocator) {
    if (!allocator)
        allocator = td_memory_allocator(td_world_memory(world), "physics");
    tdi_Step *step = tdi_step_create(allocator, td_physics_defaults().iterations);
    return step &&
           td_system(world,
                     &(td_SystemDef){
                         .name = "probe", .run = run, .user = step, .stage = TD_PHYSICS, .alone = true});
}
