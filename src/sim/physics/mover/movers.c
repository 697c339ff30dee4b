// All movers first move in parallel, each among the others as they stood. Those whose ways then cross move
// again, one by one. Last, and also in order, the moves are written to the world.
#include "sim/physics/mover/movers.h"

#include "sim/physics/check.h"
#include "sim/physics/limits.h"
#include "sim/physics/mover/move.h"
#include "tandem/messages.h"
#include "tandem/system.h"
#include "tandem/world.h"

#include <float.h>

#define SKIN 0.004f // metres; under TDI_SLOP, so that what it rests against counts as touching
#define SKIN_PER_METRE (6 * FLT_EPSILON) // from the origin, where positions are coarse
#define MAX_SLOPE 1.5f
#define GRAIN 16

typedef struct Work {
    tdi_Movers all;
    td_Vec2 gravity;
    atomic_bool *crossed; // for each move
} Work;

static bool has_movers(const Table *table) {
    return table->count && tdi_table_place(table, TD_MOVER) && !tdi_table_place(table, TD_PHYSICS_OFF);
}

static bool check_table(const td_World *world, const Table *table) {
    static const td_Type needed[] = {TD_TRANSFORM, TD_VELOCITY, TD_COLLIDER};
    for (int i = 0; i < TD_COUNT(needed); i++)
        if (!tdi_table_place(table, needed[i]))
            return tdi_physics_blame(
                table->entities[0],
                "it has a Mover but no %s; expected a Transform, a Velocity and a Collider",
                td_type_name(world, needed[i]) + strlen("td."));
    return !tdi_table_place(table, TD_PARENT) ||
           tdi_physics_blame(table->entities[0],
                             "it has a Mover and a parent; expected no parent, or PhysicsOff");
}

// The step has checked what it has in common with other bodies.
static bool check_mover(const td_World *world, td_Entity entity, const td_Mover *mover,
                        const td_Collider *collider) {
    if (tdi_collider_has_form(collider))
        return tdi_physics_blame(entity, "Collider.shape is %s; expected circle, box or capsule for a Mover",
                                 tdi_type(world, TD_COLLIDER_SHAPE)->names[collider->shape]);
    return tdi_check_vec2(entity, "Mover.up", mover->up, -TDI_MAX_FACTOR, TDI_MAX_FACTOR) &&
           tdi_check_range(entity, "Mover.max_slope", mover->max_slope, 0, MAX_SLOPE) &&
           tdi_check_range(entity, "Mover.step_height", mover->step_height, 0, TD_MAX_COLLIDER_SIZE) &&
           tdi_check_range(entity, "Mover.snap_distance", mover->snap_distance, 0, TD_MAX_COLLIDER_SIZE) &&
           tdi_check_range(entity, "Mover.push_force", mover->push_force, 0, TDI_MAX_FORCE);
}

static bool list_movers(td_World *world, Work *work) {
    const Store *store = world->store;
    tdi_Movers *all = &work->all;
    td_Allocator *scratch = td_scratch(world);
    const size_t count = (size_t)all->count;
    all->first_of_table = td_allocate(scratch, store->table_count * sizeof(int), _Alignof(int));
    all->moves = td_allocate(scratch, count * sizeof(tdi_Move), _Alignof(tdi_Move));
    all->shifts = td_allocate(scratch, count * sizeof(td_Vec2), _Alignof(td_Vec2));
    work->crossed = td_allocate(scratch, count * sizeof(atomic_bool), _Alignof(atomic_bool));
    if (!all->first_of_table || !all->moves || !all->shifts || !work->crossed)
        return false;
    all->first_of_table[0] = -1;
    for (int i = 0, next = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        all->first_of_table[table->index] = has_movers(table) ? next : -1;
        if (!has_movers(table))
            continue;
        if (!check_table(world, table))
            return false;
        const td_Mover *movers = tdi_column_at(tdi_table_column(table, TD_MOVER), 0);
        const td_Collider *colliders = tdi_column_at(tdi_table_column(table, TD_COLLIDER), 0);
        for (int row = 0; row < table->count; row++, next++) {
            if (!check_mover(world, table->entities[row], &movers[row], &colliders[row]))
                return false;
            all->moves[next].entity = table->entities[row];
            all->shifts[next] = td_vec2(0, 0);
            atomic_init(&work->crossed[next], false);
        }
    }
    return true;
}

static float widest(td_Vec2 v) {
    return td_maxf(td_absf(v.x), td_absf(v.y));
}

// What it takes from its last move: nothing, if the game has put it elsewhere or a save was damaged.
static td_Footing recall(const tdi_Move *move, const td_Footing *last) {
    const float reach = td_vec2_length(move->shape.half) + move->shape.radius;
    const bool stands =
        last->ground && td_absf(td_vec2_length_squared(last->ground_normal) - 1) < 0.01f &&
        td_vec2_length(last->ground_point) + td_vec2_length(last->ground_anchor) < 4 * TD_MAX_DISTANCE;
    if (!(td_vec2_distance(last->position, move->origin) <= reach && (stands || !last->ground) &&
          td_vec2_length(last->ground_velocity) <= 4 * TD_MAX_SPEED && last->air_time >= 0))
        return (td_Footing){0};
    td_Footing footing = *last;
    footing.wall = footing.ceiling = 0;
    footing.wall_normal = td_vec2(0, 0);
    footing.landing_speed = 0;
    return footing;
}

static void run_move(const Work *work, tdi_Move *move) {
    const Store *store = work->all.world->store;
    const td_Entity entity = move->entity;
    const td_Transform *transform = tdi_store_get(store, entity, TD_TRANSFORM);
    const td_Velocity *velocity = tdi_store_get(store, entity, TD_VELOCITY);
    const td_Collider *collider = tdi_store_get(store, entity, TD_COLLIDER);
    const td_Body *body = tdi_store_get(store, entity, TD_BODY);
    td_Mover settings = *(const td_Mover *)tdi_store_get(store, entity, TD_MOVER);
    const bool has_up = widest(settings.up) > FLT_EPSILON;
    settings.up = has_up ? td_vec2_normalized(settings.up) : td_vec2(0, 0);
    const float angle = velocity->angular == 0
                            ? transform->angle
                            : td_wrap_angle(transform->angle + velocity->angular * work->all.dt);
    const float skin = td_maxf(SKIN, SKIN_PER_METRE * widest(transform->position));
    *move = (tdi_Move){
        .all = &work->all,
        .entity = entity,
        .settings = settings,
        .right = {settings.up.y, -settings.up.x},
        .least_rise = td_cosf(settings.max_slope) - 1e-5f, // a slope of just that angle is walkable
        .gravity = td_vec2_scale(work->gravity, !has_up ? 0
                                                : body  ? body->gravity_scale
                                                        : 1),
        .layer = collider->layer,
        .mask = collider->mask,
        .shape = tdi_convex_placed(tdi_plain_convex(collider), td_vec2(0, 0), tdi_axis_of(angle)),
        .origin = transform->position,
        .angle = angle,
        .skin = skin,
        .inner = skin / 2,
        .velocity = velocity->linear,
    };
    move->footing = recall(move, tdi_store_get(store, entity, TD_FOOTING));
    tdi_move_run(move);
}

static void run_moves(int begin, int end, void *user) {
    const Work *work = user;
    for (int i = begin; i < end; i++)
        run_move(work, &work->all.moves[i]);
}

// ---- Ways that cross

typedef struct Crossing {
    const Work *work;
    int own;
    tdi_Bounds way, searched;
} Crossing;

static tdi_Bounds swept(tdi_Bounds bounds, td_Vec2 path) {
    return (tdi_Bounds){td_vec2_min(bounds.min, td_vec2_add(bounds.min, path)),
                        td_vec2_max(bounds.max, td_vec2_add(bounds.max, path))};
}

static bool note_crossing(const tdi_Piece *piece, void *user) {
    const Crossing *crossing = user;
    const tdi_Movers *all = &crossing->work->all;
    const int other = piece->flags & TDI_PIECE_KINEMATIC ? tdi_movers_find(all, piece->root) : -1;
    if (other < 0 || !tdi_move_meets(&all->moves[crossing->own], piece))
        return true;
    const tdi_Bounds bounds = tdi_convex_bounds(&piece->convex, 0);
    if (tdi_bounds_overlap(bounds, crossing->searched) &&
        tdi_bounds_overlap(swept(bounds, all->moves[other].at), crossing->way)) {
        atomic_store_explicit(&crossing->work->crossed[crossing->own], true, memory_order_relaxed);
        atomic_store_explicit(&crossing->work->crossed[other], true, memory_order_relaxed);
    }
    return true;
}

// Each looks as far about its way as it went, so of any two the one that went further finds the other.
static void find_crossings(int begin, int end, void *user) {
    const Work *work = user;
    for (int i = begin; i < end; i++) {
        const tdi_Move *move = &work->all.moves[i];
        if (widest(move->at) == 0)
            continue;
        tdi_Convex shape = move->shape;
        shape.position = td_vec2_add(shape.position, move->origin);
        const float margin = 2 * move->skin;
        Crossing crossing = {work, i, swept(tdi_convex_bounds(&shape, margin), move->at),
                             swept(tdi_convex_bounds(&shape, margin + widest(move->at)), move->at)};
        tdi_index_overlap(work->all.index, crossing.searched, note_crossing, &crossing);
    }
}

static void show_move(tdi_Movers *all, int place) {
    all->shifts[place] = all->moves[place].at;
    all->widest_shift = td_maxf(all->widest_shift, widest(all->shifts[place]));
}

static void take_turns(Work *work) {
    tdi_Movers *all = &work->all;
    for (int i = 0; i < all->count; i++)
        if (!atomic_load_explicit(&work->crossed[i], memory_order_relaxed))
            show_move(all, i);
    for (int i = 0; i < all->count; i++) {
        if (atomic_load_explicit(&work->crossed[i], memory_order_relaxed)) {
            run_move(work, &all->moves[i]);
            show_move(all, i);
        }
    }
}

// ---- Writing

typedef struct Placing {
    const td_World *world;
    tdi_Pose pose;
} Placing;

static void set_hidden_pose(const td_World *world, td_Entity entity, tdi_Pose pose) {
    tdi_BodyState *state = tdi_store_get_mut(world->store, entity, world->foundation->physics.body_state->id);
    state->position = pose.position;
    state->angle = pose.angle;
}

static bool place_part(const tdi_Columns *columns, int row, tdi_Pose local, void *user) {
    const Placing *placing = user;
    set_hidden_pose(placing->world, columns->table->entities[row],
                    tdi_pose_within(placing->pose, tdi_axis_of(placing->pose.angle), local));
    return true;
}

static td_Vec2 within(td_Vec2 v, float limit) {
    return td_vec2(td_clampf(v.x, -limit, limit), td_clampf(v.y, -limit, limit));
}

static void write_move(const td_World *world, tdi_Move *move) {
    const Store *store = world->store;
    const tdi_Pose pose = {within(td_vec2_add(move->origin, move->at), TD_MAX_DISTANCE), move->angle};
    move->footing.position = pose.position;
    *(td_Footing *)tdi_store_get_mut(store, move->entity, TD_FOOTING) = move->footing;
    ((td_Velocity *)tdi_store_get_mut(store, move->entity, TD_VELOCITY))->linear =
        within(move->velocity, TD_MAX_SPEED);
    const td_Transform *old = tdi_store_get(store, move->entity, TD_TRANSFORM);
    if (old->position.x == pose.position.x && old->position.y == pose.position.y && old->angle == pose.angle)
        return;
    td_Transform *transform = tdi_store_get_mut(store, move->entity, TD_TRANSFORM);
    transform->position = pose.position;
    transform->angle = pose.angle;
    set_hidden_pose(world, move->entity, pose);
    tdi_parts_visit(world, move->entity, place_part, &(Placing){world, pose});
}

static bool move_all(td_World *world, Work *work) {
    tdi_Movers *all = &work->all;
    td_Jobs *jobs = td_world_jobs(world);
    work->gravity =
        ((const td_PhysicsSettings *)tdi_store_singleton(world->store, tdi_type(world, TD_PHYSICS_SETTINGS)))
            ->gravity;
    all->index = list_movers(world, work) ? tdi_index_of(world) : NULL;
    if (!all->index || !td_parallel_for(jobs, all->count, GRAIN, run_moves, work) ||
        (all->count > 1 && !td_parallel_for(jobs, all->count, 4 * GRAIN, find_crossings, work)))
        return false;
    take_turns(work);
    if (!tdi_index_check(all->index))
        return false;
    for (int i = 0; i < all->count; i++)
        write_move(world, &all->moves[i]);
    for (const tdi_Move *move = all->moves; move < all->moves + all->count; move++)
        if (widest(move->footing.position) >= TD_MAX_DISTANCE &&
            !(td_add(world, move->entity, TD_PHYSICS_OFF, NULL) &&
              td_send(world, move->entity, TD_OUT_OF_BOUNDS, NULL)))
            return false;
    return true;
}

void tdi_movers_run(td_World *world, const td_Batch *batch) {
    const Store *store = world->store;
    Work work = {{.world = world, .dt = batch->dt}};
    for (int i = 1; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        work.all.count += has_movers(table) ? table->count : 0;
        work.all.has_maps |= table->count && tdi_table_place(table, TD_TILE_MAP);
    }
    if (work.all.count && !move_all(world, &work))
        td_fail(world, "%s", td_error());
}
