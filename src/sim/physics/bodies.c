#include "sim/physics/bodies.h"

#include "sim/physics/check.h"
#include "tandem/query.h"

enum {
    MAX_CHUNKS = (TDI_BODY_PLACE >> TDI_CHUNK_BITS) + 1,
    LEAST_CHUNK_ROWS = 512,
    WANTED_CHUNKS = 48,
};

typedef enum Kind {
    STATIC,
    STATIC_CHILD,
    KINEMATIC,
    DYNAMIC,
    KINDS
} Kind;

static td_Query query_for(Kind kind) {
    td_Query query = {{td_read(TD_COLLIDER), td_optional(td_read(TD_REPORT_HITS))}};
    td_Term *more = query.terms + 2;
    if (kind == STATIC_CHILD) {
        *more++ = td_read(TD_WORLD_TRANSFORM);
        *more++ = td_with(TD_PARENT);
    } else {
        *more++ = kind == STATIC ? td_read(TD_TRANSFORM) : td_write(TD_TRANSFORM);
        *more++ = td_without(TD_PARENT);
    }
    if (kind < KINEMATIC) {
        *more = td_without(TD_VELOCITY);
    } else {
        *more++ = td_write(TD_VELOCITY);
        *more = kind == KINEMATIC ? td_with(TD_KINEMATIC) : td_without(TD_KINEMATIC);
    }
    return query;
}

static bool add_batch(tdi_Bodies *bodies, td_Allocator *allocator, const td_Batch *batch, Kind kind,
                      int rows) {
    int chunk_count = bodies->chunk_count + (batch->count + rows - 1) / rows;
    if (chunk_count > MAX_CHUNKS)
        return td_error_set("colliders are spread over too many sets of components");
    bodies->chunks = tdi_buffer_reserve(&bodies->chunk_memory, allocator, chunk_count * sizeof(tdi_Chunk));
    if (!bodies->chunks)
        return false;

    bool moves = kind >= KINEMATIC;
    td_Transform *transforms =
        moves ? td_column_mut(batch, TD_TRANSFORM)
              : (td_Transform *)td_column(batch, kind == STATIC ? TD_TRANSFORM : TD_WORLD_TRANSFORM);
    td_Velocity *velocities = moves ? td_column_mut(batch, TD_VELOCITY) : NULL;
    const td_Collider *colliders = td_column(batch, TD_COLLIDER);
    const td_ReportHits *reports = td_column(batch, TD_REPORT_HITS);
    for (int row = 0; row < batch->count; row += rows)
        bodies->chunks[bodies->chunk_count++] = (tdi_Chunk){
            .entities = batch->entities + row,
            .transforms = transforms + row,
            .velocities = velocities ? velocities + row : NULL,
            .colliders = colliders + row,
            .reports = reports ? reports + row : NULL,
            .starts = (td_Vec2 *)bodies->pose_memory.data + 2 * (size_t)(bodies->count + row),
            .first = bodies->count + row,
            .count = (int16_t)(batch->count - row < rows ? batch->count - row : rows),
            .fixed = kind != DYNAMIC,
        };
    bodies->count += batch->count;
    return true;
}

bool tdi_bodies_collect(tdi_Bodies *bodies, const td_World *world, td_Allocator *allocator, float dt) {
    td_Batch batch;
    td_Query children = {{td_with(TD_COLLIDER), td_with(TD_VELOCITY), td_with(TD_PARENT)}};
    while (td_query_next(world, &children, &batch))
        if (batch.count > 0)
            return tdi_physics_blame(world, batch.entities[0],
                                     "a child cannot have both a Collider and a Velocity");

    int most = td_query_count(world, &(td_Query){{td_with(TD_COLLIDER)}});
    if (most < 0 || !tdi_buffer_reserve(&bodies->pose_memory, allocator, 2 * (size_t)most * sizeof(td_Vec2)))
        return false;
    int rows = LEAST_CHUNK_ROWS;
    while (rows < TDI_MAX_CHUNK_ROWS && rows * WANTED_CHUNKS < most)
        rows *= 2;

    bodies->count = bodies->chunk_count = 0;
    bodies->dt = dt;
    for (Kind kind = 0; kind < KINDS; kind++) {
        td_Query query = query_for(kind);
        while (td_query_next(world, &query, &batch))
            if (!add_batch(bodies, allocator, &batch, kind, rows))
                return false;
    }
    for (int i = 0; i < bodies->chunk_count; i++)
        bodies->chunks[i].axes = bodies->chunks[i].starts + bodies->chunks[i].count;
    return true;
}
