// From the world's columns to the step's bodies and pieces.
#include "base/profile/zone.h"
#include "sim/physics/check.h"
#include "sim/physics/mass.h"
#include "sim/physics/step/passes.h"
#include "sim/physics/step/roster.h"

#include <float.h>

#define MAX_ACCELERATION 1e9f

// An int, so that checks may be joined by & and need no branches.
static inline int within(float value, float low, float high) {
    return (value >= low) & (value <= high);
}

// The checks of check.h without their messages, for what nearly every body has.
static inline bool is_sound(const td_Transform *transform, const td_Velocity *velocity) {
    return (int)(td_absf(transform->position.x) <= TD_MAX_DISTANCE) &
           (td_absf(transform->position.y) <= TD_MAX_DISTANCE) & (td_absf(transform->angle) <= FLT_MAX) &
           (td_absf(velocity->linear.x) <= TD_MAX_SPEED) & (td_absf(velocity->linear.y) <= TD_MAX_SPEED) &
           (td_absf(velocity->angular) <= TD_MAX_SPEED);
}

static inline bool is_sound_circle_or_box(const td_Collider *collider) {
    const float least = TD_MIN_COLLIDER_SIZE, most = TD_MAX_COLLIDER_SIZE;
    const bool shaped = collider->shape == TD_COLLIDER_CIRCLE
                            ? within(collider->radius, least, most)
                            : (collider->shape == TD_COLLIDER_BOX) & within(collider->size.x, least, most) &
                                  within(collider->size.y, least, most);
    return shaped & (td_absf(collider->offset.x) + td_absf(collider->offset.y) <= most) &
           within(collider->density, 0, TD_MAX_DENSITY) & within(collider->friction, 0, TDI_MAX_FACTOR) &
           within(collider->restitution, 0, 1) & (td_absf(collider->conveyor_speed) <= TD_MAX_SPEED);
}

ALWAYS_INLINE bool check_row(const tdi_Columns *columns, int row) {
    const td_Entity entity = columns->table->entities[row];
    const td_Transform *transform = &columns->transforms[row];
    return (TD_LIKELY(is_sound(transform, &columns->velocities[row])) ||
            (tdi_check_place(entity, transform->position, transform->angle) &&
             tdi_check_velocity(entity, &columns->velocities[row], TD_MAX_SPEED))) &&
           (!columns->colliders || TD_LIKELY(is_sound_circle_or_box(&columns->colliders[row])) ||
            tdi_check_collider(entity, &columns->colliders[row])) &&
           ((!columns->bodies && !columns->forces) ||
            tdi_check_body(entity, columns->bodies ? &columns->bodies[row] : NULL,
                           columns->forces ? &columns->forces[row] : NULL));
}

// Fills all of a body but what follows from its pieces.
ALWAYS_INLINE bool set_dynamics(const tdi_Step *step, const tdi_Columns *columns, int row, td_Mass mass,
                                td_Vec2 axis, tdi_StepBody *body) {
    const td_Transform *transform = &columns->transforms[row];
    const td_Body *options = columns->bodies ? &columns->bodies[row] : NULL;
    const td_Velocity velocity =
        columns->role == TDI_ROLE_MOVER ? (td_Velocity){0} : columns->velocities[row];
    *body = (tdi_StepBody){velocity.linear, velocity.angular, 0, transform->position, transform->angle};
    if (options && options->never_sleep)
        body->flags |= TDI_BODY_NEVER_SLEEPS;
    if (columns->role != TDI_ROLE_DYNAMIC) {
        body->flags |= columns->role == TDI_ROLE_MOVER ? TDI_BODY_HELD | TDI_BODY_NEVER_SLEEPS : 0;
        return true;
    }
    if (TD_UNLIKELY(!(mass.mass >= TDI_MIN_MASS)))
        return tdi_blame_mass(columns->table->entities[row], mass.mass);
    body->flags |= TDI_BODY_DYNAMIC | (options && options->bullet ? TDI_BODY_BULLET : 0);
    body->inverse_mass = 1 / mass.mass;
    body->inverse_inertia = mass.inertia > TDI_MIN_MASS * TDI_MIN_MASS ? 1 / mass.inertia : 0;
    body->local_centre = mass.centre;
    body->centre = td_vec2_add(transform->position, tdi_turned(axis, mass.centre));
    body->acceleration = step->settings.gravity;
    if (options) {
        body->acceleration = td_vec2_scale(body->acceleration, options->gravity_scale);
        body->linear_damping = options->linear_damping;
        body->angular_damping = options->angular_damping;
        body->spin = options->fixed_rotation ? 0 : body->spin;
    }
    const td_Force *force = columns->forces ? &columns->forces[row] : NULL;
    if (force && (force->linear.x != 0 || force->linear.y != 0 || force->torque != 0)) {
        const float most = MAX_ACCELERATION;
        body->acceleration.x += td_clampf(force->linear.x * body->inverse_mass, -most, most);
        body->acceleration.y += td_clampf(force->linear.y * body->inverse_mass, -most, most);
        body->angular_acceleration = td_clampf(force->torque * body->inverse_inertia, -most, most);
        body->flags |= TDI_BODY_NEVER_SLEEPS;
    }
    return true;
}

// A kinematic piece meets in advance all that it may reach in the step, since nothing will stop it.
static inline void add_travel(const tdi_Step *step, const tdi_StepBody *body, float reach, tdi_Piece *piece) {
    const float swing = body->flags & TDI_BODY_ROUND ? 0 : td_minf(td_absf(body->spin) * step->dt, 2) * reach;
    piece->margin += td_vec2_length(body->velocity) * step->dt + swing;
}

// Of a body that is one circle, box or capsule. Members are written one by one, since a struct that is built
// first and then copied stalls the processor for as long as all the rest takes.
ALWAYS_INLINE bool gather_plain(const tdi_Step *step, const tdi_Columns *columns, int row, uint32_t index,
                                uint32_t place) {
    const td_Collider *restrict collider = &columns->colliders[row];
    const td_Transform *restrict transform = &columns->transforms[row];
    tdi_StepBody *restrict body = &step->bodies.at[index];
    tdi_Piece *restrict piece = &step->pieces.at[place];
    const tdi_Convex local = tdi_plain_convex(collider);
    const tdi_Extent extent = tdi_plain_extent(&local);
    const bool circle = local.kind == TDI_CIRCLE,
               centred = (collider->offset.x == 0) & (collider->offset.y == 0);
    const bool turns = !(circle && centred) || columns->flags & TDI_PIECE_ONE_WAY;
    const td_Vec2 axis = turns ? tdi_axis_of(transform->angle) : td_vec2(1, 0);
    const td_Mass mass = tdi_mass_of(extent.area * collider->density, extent.gyration, extent.centre,
                                     columns->bodies ? &columns->bodies[row] : NULL);
    if (!set_dynamics(step, columns, row, mass, axis, body))
        return false;
    body->inner = tdi_convex_inner(&local);
    body->reach = circle ? local.radius : td_vec2_length(local.half) + local.radius;
    body->first_piece = place;
    body->piece_count = 1;
    body->flags |= circle && (centred || columns->role == TDI_ROLE_DYNAMIC) ? TDI_BODY_ROUND : 0;

    tdi_piece_fill(piece, columns, row, columns->table->entities[row],
                   columns->flags | tdi_inherited_flags(columns, row), (int32_t)index);
    piece->convex.position = td_vec2_add(transform->position, tdi_turned(axis, collider->offset));
    piece->convex.axis = axis;
    piece->convex.half = local.half;
    piece->convex.radius = local.radius;
    piece->convex.kind = local.kind;
    piece->convex.hull = NULL;
    if (TD_UNLIKELY(columns->role != TDI_ROLE_DYNAMIC)) {
        body->reach += td_vec2_length(collider->offset);
        add_travel(step, body, body->reach, piece);
    }
    step->bounds.at[place] = tdi_convex_bounds(&piece->convex, piece->margin);
    return true;
}

// A body of any number of pieces, as its colliders are visited.
typedef struct Assembly {
    const tdi_Step *step;
    td_Entity root;
    int32_t body;
    uint32_t flags, place;
    tdi_Pose pose;
    td_Vec2 axis;
    tdi_Scales scales;
} Assembly;

static const tdi_Form *form_of(const tdi_Step *step, const tdi_Columns *columns, int row) {
    const tdi_Record *record = tdi_collider_has_form(&columns->colliders[row])
                                   ? tdi_record_find(step->roster, columns->table->entities[row])
                                   : NULL;
    return record ? record->form : NULL;
}

static bool count_part(const tdi_Columns *columns, int row, tdi_Pose local __attribute__((unused)),
                       void *user) {
    Assembly *assembly = user;
    const tdi_Form *form = form_of(assembly->step, columns, row);
    assembly->place += form ? (uint32_t)form->count : 1;
    return true;
}

static bool add_part(const tdi_Columns *columns, int row, tdi_Pose local, void *user) {
    Assembly *assembly = user;
    const tdi_Step *step = assembly->step;
    const tdi_FormSource source = tdi_form_source(columns, row);
    const bool is_root = source.entity == assembly->root;
    if (!is_root && !(tdi_check_collider(source.entity, source.collider) &&
                      tdi_check_part_place(source.entity, local.position, local.angle)))
        return false;
    const tdi_Form *form = form_of(step, columns, row);
    if (!form && tdi_collider_has_form(source.collider)) {
        // Its table has no outlines or tiles, and making the form says so.
        tdi_form_destroy(step->crew.allocator, tdi_form_create(step->crew.allocator, &source));
        return false;
    }
    tdi_scales_add(&assembly->scales, columns, row, form, local);
    const tdi_Pose pose = is_root ? assembly->pose : tdi_pose_within(assembly->pose, assembly->axis, local);
    const td_Vec2 axis = local.angle == 0 ? assembly->axis : tdi_axis_of(pose.angle);
    tdi_Piece common = {0};
    tdi_piece_fill(&common, columns, row, assembly->root, columns->flags | assembly->flags, assembly->body);
    for (int number = 0; number < (form ? form->count : 1); number++)
        step->pieces.at[assembly->place++] =
            tdi_piece_placed(common, source.collider, form, number, pose.position, axis);
    return true;
}

static bool visit_colliders(const tdi_Columns *columns, int row, tdi_PartVisitor *visit, Assembly *assembly) {
    return (!columns->colliders || visit(columns, row, (tdi_Pose){0}, assembly)) &&
           (!columns->children ||
            tdi_parts_visit(assembly->step->world, columns->table->entities[row], visit, assembly));
}

static __attribute__((noinline)) bool gather_assembly(const tdi_Step *step, const tdi_Columns *columns,
                                                      uint32_t index, uint32_t first) {
    const int row = (int)step->rows.at[index];
    const tdi_Pose pose = tdi_pose_of(&columns->transforms[row]);
    Assembly assembly = {
        step, columns->table->entities[row], (int32_t)index, tdi_inherited_flags(columns, row), first,
        pose, tdi_axis_of(pose.angle)};
    tdi_StepBody *body = &step->bodies.at[index];
    if (!visit_colliders(columns, row, add_part, &assembly) ||
        !set_dynamics(step, columns, row,
                      tdi_scales_read(&assembly.scales, columns->bodies ? &columns->bodies[row] : NULL),
                      assembly.axis, body))
        return false;
    body->first_piece = first;
    body->piece_count = assembly.place - first;
    float solid_inner = FLT_MAX, any_inner = TD_MAX_COLLIDER_SIZE;
    for (uint32_t place = first; place < assembly.place; place++) {
        tdi_Piece *piece = &step->pieces.at[place];
        const tdi_Convex *convex = &piece->convex;
        const float reach =
            td_vec2_distance(convex->position, body->centre) + td_vec2_length(convex->half) + convex->radius;
        body->reach = td_maxf(body->reach, reach);
        any_inner = td_minf(any_inner, tdi_convex_inner(convex));
        if (!(piece->flags & TDI_PIECE_SENSOR))
            solid_inner = td_minf(solid_inner, tdi_convex_inner(convex));
        if (columns->role != TDI_ROLE_DYNAMIC)
            add_travel(step, body, reach, piece);
        step->bounds.at[place] = tdi_convex_bounds(convex, piece->margin);
    }
    body->inner = solid_inner < FLT_MAX ? solid_inner : any_inner;
    return true;
}

// Whether every body of the table has one piece.
static bool is_plain(const tdi_Columns *columns) {
    return columns->colliders && !columns->outlines && !columns->tiles && !columns->children;
}

static void count_pieces(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (tdi_Chunk *chunk = step->chunks.at + begin; chunk < step->chunks.at + end; chunk++) {
        if (is_plain(chunk->columns))
            continue;
        Assembly assembly = {step};
        for (uint32_t i = 0; i < chunk->bodies.count; i++)
            visit_colliders(chunk->columns, (int)step->rows.at[chunk->bodies.first + i], count_part,
                            &assembly);
        chunk->pieces.count = assembly.place;
    }
}

ALWAYS_INLINE bool gather_rows(const tdi_Step *step, tdi_Chunk *chunk, const tdi_Columns columns) {
    const bool whole = columns.colliders && !columns.children;
    uint32_t place = chunk->pieces.first, flags = 0;
    for (uint32_t index = chunk->bodies.first; index < chunk->bodies.first + chunk->bodies.count; index++) {
        const int row = (int)step->rows.at[index];
        step->entities.at[index] = columns.table->entities[row];
        if (!check_row(&columns, row) || !(TD_LIKELY(whole && !tdi_collider_has_form(&columns.colliders[row]))
                                               ? gather_plain(step, &columns, row, index, place)
                                               : gather_assembly(step, chunk->columns, index, place)))
            return false;
        for (const uint32_t end = place + step->bodies.at[index].piece_count; place < end; place++)
            flags |= step->pieces.at[place].flags;
    }
    chunk->piece_flags = flags;
    return true;
}

static bool gather_chunk(const tdi_Step *step, tdi_Chunk *chunk) {
    const tdi_Columns *all = chunk->columns;
    if (all->role != TDI_ROLE_DYNAMIC || all->bodies || all->forces || !is_plain(all))
        return gather_rows(step, chunk, *all);
    // The commonest table, spelt out so that the compiler drops what it cannot have.
    const tdi_Columns bare = {all->table,      TDI_ROLE_DYNAMIC, all->flags,    all->states,
                              all->transforms, all->velocities,  all->colliders};
    return gather_rows(step, chunk, bare);
}

static void gather_chunks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (int i = begin; i < end; i++)
        step->chunks.at[i].failed = !gather_chunk(step, &step->chunks.at[i]);
}

static bool list_awake(tdi_Step *step, const tdi_Listing *listing) {
    const int words = (listing->columns.table->count + 63) / 64, first = step->body_count;
    int count = first;
    if (!TDI_ROOM_FOR(step->rows, step->crew.allocator, first + listing->columns.table->count))
        return false;
    uint32_t *rows = step->rows.at;
    for (int word = 0; word < words; word++) {
        if (listing->awake.at[word] == UINT64_MAX) {
            for (int bit = 0; bit < 64; bit++)
                rows[count + bit] = (uint32_t)(word * 64 + bit);
            count += 64;
            continue;
        }
        for (uint64_t awake = listing->awake.at[word]; awake; awake &= awake - 1)
            rows[count++] = (uint32_t)(word * 64 + __builtin_ctzll(awake));
    }
    if (!TDI_ROOM_FOR(step->chunks, step->crew.allocator,
                      step->chunk_count + (count - first) / TDI_CHUNK_BODIES + 1))
        return false;
    for (int start = first; start < count; start += TDI_CHUNK_BODIES) {
        const uint32_t size = (uint32_t)(count - start < TDI_CHUNK_BODIES ? count - start : TDI_CHUNK_BODIES);
        step->chunks.at[step->chunk_count++] =
            (tdi_Chunk){&listing->columns, {(uint32_t)start, size}, {0, size}};
    }
    step->body_count = count;
    return true;
}

static bool make_room(tdi_Step *step) {
    td_Allocator *allocator = step->crew.allocator;
    size_t pieces = 0;
    for (int i = 0; i < step->chunk_count; i++) {
        step->chunks.at[i].pieces.first = (uint32_t)pieces;
        pieces += step->chunks.at[i].pieces.count;
    }
    if (pieces > TDI_MAX_AWAKE_PIECES)
        return td_error_set("%zu convex shapes are awake; expected at most %d", pieces, TDI_MAX_AWAKE_PIECES);
    step->piece_count = (int)pieces;
    return TDI_ROOM_FOR(step->bodies, allocator, step->body_count) &&
           TDI_ROOM_FOR(step->entities, allocator, step->body_count) &&
           TDI_ROOM_FOR(step->motions, allocator, step->body_count) &&
           TDI_ROOM_FOR(step->owned, allocator, step->body_count) &&
           TDI_ROOM_FOR(step->pieces, allocator, pieces) && TDI_ROOM_FOR(step->bounds, allocator, pieces);
}

bool tdi_gather(tdi_Step *step) {
    TDI_ZONE("gather");
    bool all_plain = true;
    step->body_count = step->chunk_count = 0;
    for (int i = 0; i < step->roster->listed_count; i++) {
        const tdi_Listing *listing = step->roster->listed.at[i];
        if (listing->columns.role < TDI_ROLE_KINEMATIC)
            continue;
        if (!list_awake(step, listing))
            return false;
        all_plain &= is_plain(&listing->columns);
    }
    tdi_step_choose_crew(step, step->body_count);
    if (!all_plain)
        td_parallel_for(step->crew.jobs, step->chunk_count, 1, count_pieces, step);
    if (!make_room(step))
        return false;
    td_parallel_for(step->crew.jobs, step->chunk_count, 1, gather_chunks, step);
    step->piece_flags = 0;
    for (tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        // Doing it again leaves the message on this thread.
        if (chunk->failed && !gather_chunk(step, chunk))
            return false;
        step->piece_flags |= chunk->piece_flags;
    }
    return true;
}
