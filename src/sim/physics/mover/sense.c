// What is in a mover's way. Ties go to the lower key, since the order of a search means nothing.
#include "sim/physics/geometry/distance.h"
#include "sim/physics/mover/move.h"
#include "sim/physics/step/sweep.h"

#include <float.h>

#define INNER_SKIN 0.75f // of the skin
#define SLACK 0.125f     // of the skin: it is not moved for less, so that rounding cannot make it creep
#define LOOK_AHEAD 16    // skins beyond a path, so that even a slow approach ends at the full skin
#define PARALLEL 1e-4f   // a sine
#define MAX_SLIDES 4
#define MAX_ESCAPES 8

// Gives false for a piece that the mover passes through from where it is.
static bool place(const tdi_Move *move, const tdi_Piece *piece, td_Vec2 centre, tdi_Convex *convex) {
    if (!tdi_move_meets(move, piece) || (piece->flags & TDI_PIECE_ONE_WAY && move->settings.drop_through))
        return false;
    *convex = piece->convex;
    convex->position = td_vec2_sub(convex->position, move->origin);
    const int other = piece->flags & TDI_PIECE_KINEMATIC ? tdi_movers_find(move->all, piece->root) : -1;
    if (other >= 0)
        convex->position = td_vec2_add(convex->position, move->all->shifts[other]);
    if (convex->kind != TDI_LINK)
        return true;
    const td_Vec2 local = tdi_unturned(convex->axis, td_vec2_sub(centre, convex->position));
    return td_vec2_dot(td_vec2_sub(local, convex->hull->vertices[0]), convex->hull->normals[0]) >= 0;
}

static bool is_solid_from(const tdi_Piece *piece, td_Vec2 normal) {
    return !(piece->flags & TDI_PIECE_ONE_WAY) ||
           tdi_unturned(piece->convex.axis, normal).y >= TDI_ONE_WAY_COSINE;
}

static tdi_Convex shape_at(const tdi_Move *move, td_Vec2 at, float skin) {
    tdi_Convex shape = move->shape;
    shape.position = td_vec2_add(shape.position, at);
    shape.radius += skin;
    return shape;
}

static tdi_Bounds bounds_in_world(const tdi_Move *move, tdi_Convex shape) {
    shape.position = td_vec2_add(shape.position, move->origin);
    return tdi_convex_bounds(&shape, move->skin + move->all->widest_shift);
}

static void keep_nearer(tdi_Block *block, const tdi_Piece *piece, float distance, td_Vec2 normal,
                        td_Vec2 point) {
    const uint64_t key = tdi_piece_key(piece);
    if (distance < block->distance || (distance == block->distance && key < block->key))
        *block = (tdi_Block){distance, normal, point, piece->entity, piece->root, key, piece->flags};
}

// ---- Casts

typedef struct Cast {
    const tdi_Move *move;
    tdi_Convex shape;
    td_Vec2 direction, path;
    td_Entity ignored;
    tdi_Block first; // its distance is a fraction of the path
} Cast;

static float cast_at_piece(const tdi_Piece *piece, void *user) {
    Cast *cast = user;
    tdi_Convex target;
    tdi_Impact impact;
    if (piece->root == cast->ignored || !place(cast->move, piece, cast->shape.position, &target) ||
        !tdi_cast(&cast->shape, cast->path, &target, cast->first.distance, &impact))
        return cast->first.distance;
    const bool passes = (impact.inside && piece->flags & TDI_PIECE_ONE_WAY) ||
                        (cast->move->parting && tdi_movers_find(cast->move->all, piece->root) >= 0);
    if (!passes && td_vec2_dot(impact.normal, cast->direction) < -PARALLEL &&
        is_solid_from(piece, impact.normal))
        keep_nearer(&cast->first, piece, impact.fraction, impact.normal,
                    td_vec2_add(target.position, impact.point));
    return cast->first.distance;
}

static bool cast_shape(const tdi_Move *move, tdi_Convex shape, td_Vec2 direction, float length,
                       td_Entity ignored, tdi_Block *block) {
    Cast cast = {move, shape, direction, td_vec2_scale(direction, length), ignored, {1, .key = UINT64_MAX}};
    tdi_index_cast(move->all->index, bounds_in_world(move, shape), cast.path, cast_at_piece, &cast);
    *block = cast.first;
    block->distance *= length;
    return block->collider != 0;
}

bool tdi_move_cast(const tdi_Move *move, td_Vec2 from, td_Vec2 direction, float length, td_Entity ignored,
                   tdi_Block *block) {
    if (!cast_shape(move, shape_at(move, from, move->inner), direction, length + LOOK_AHEAD * move->skin,
                    ignored, block))
        return false;
    block->distance += (move->skin - move->inner) / td_vec2_dot(block->normal, direction);
    return block->distance <= length;
}

bool tdi_move_sound(const tdi_Move *move, td_Vec2 point, float depth, td_Vec2 *normal) {
    tdi_Block block;
    const tdi_Convex ray = {.position = point, .axis = {1, 0}};
    const bool met = cast_shape(move, ray, td_vec2_negate(move->settings.up), depth, 0, &block);
    *normal = block.normal;
    return met && block.distance > 0 && tdi_move_is_walkable(move, block.normal);
}

void tdi_move_shove(tdi_Move *move, td_Vec2 path, td_Entity ignored) {
    // Another mover has stopped short of it, so it has no cause to go through that.
    ignored = tdi_movers_find(move->all, ignored) < 0 ? ignored : 0;
    td_Vec2 last_normal = {0, 0};
    for (int i = 0; i < MAX_SLIDES; i++) {
        const float length = td_vec2_length(path);
        if (length < FLT_EPSILON)
            return;
        const td_Vec2 direction = td_vec2_scale(path, 1 / length);
        tdi_Block block;
        if (!tdi_move_cast(move, move->at, direction, length, ignored, &block)) {
            move->at = td_vec2_add(move->at, path);
            return;
        }
        const float gone = td_maxf(block.distance, 0);
        move->at = tdi_along(move->at, direction, gone);
        path = tdi_flattened(td_vec2_scale(direction, length - gone), block.normal);
        if (td_vec2_dot(path, last_normal) < 0)
            return;
        last_normal = block.normal;
    }
}

// ---- Overlaps

typedef struct Scan {
    const tdi_Move *move;
    tdi_Convex shape;
    uint64_t hopeless[MAX_ESCAPES]; // the keys of pieces that it cannot get away from
    int hopeless_count;
    tdi_Block deepest; // of the others; its distance is the gap
    float least_gap;   // of all
    bool crushed;
} Scan;

// A kinematic body may have come further in than the nearest way out tells: it pushes on the side it came
// with.
static bool trace_entry(const Scan *scan, const tdi_Piece *piece, const tdi_Convex *target, tdi_Gap *gap) {
    const tdi_Movers *all = scan->move->all;
    const td_Velocity *velocity = tdi_store_get(all->world->store, piece->root, TD_VELOCITY);
    if (!velocity || tdi_movers_find(all, piece->root) >= 0)
        return false;
    const td_Vec2 travel = td_vec2_scale(velocity->linear, all->dt);
    tdi_Convex before = scan->shape;
    before.position = td_vec2_add(before.position, travel);
    tdi_Impact impact;
    if (!tdi_cast(&before, td_vec2_negate(travel), target, 1, &impact) || impact.inside)
        return false;
    gap->normal = impact.normal;
    gap->distance = (impact.fraction - 1) * td_vec2_dot(travel, impact.normal);
    return true;
}

static bool scan_piece(const tdi_Piece *piece, void *user) {
    Scan *scan = user;
    const tdi_Move *move = scan->move;
    tdi_Convex target;
    if (!place(move, piece, scan->shape.position, &target))
        return true;
    tdi_Gap gap = tdi_distance(&target, &scan->shape);
    if (gap.distance >= move->skin * (1 - SLACK))
        return true;
    const bool just_entered = gap.distance >= -move->skin || trace_entry(scan, piece, &target, &gap);
    if (!is_solid_from(piece, gap.normal) || (piece->flags & TDI_PIECE_ONE_WAY && !just_entered))
        return true;
    // The solver keeps dynamic bodies out of it. If it gave way too, whatever leant on it would drive it off.
    if (piece->flags & TDI_PIECE_DYNAMIC && !tdi_move_is_walkable(move, gap.normal))
        return true;
    scan->least_gap = td_minf(scan->least_gap, gap.distance);
    scan->crushed |= gap.distance < -2 * move->skin && tdi_movers_find(move->all, piece->root) < 0;
    for (int i = 0; i < scan->hopeless_count; i++)
        if (scan->hopeless[i] == tdi_piece_key(piece))
            return true;
    keep_nearer(&scan->deepest, piece, gap.distance, gap.normal, td_vec2(0, 0));
    return true;
}

void tdi_move_get_clear(tdi_Move *move) {
    Scan scan = {move};
    for (int round = 0;; round++) {
        scan.shape = shape_at(move, move->at, 0);
        scan.deepest = (tdi_Block){FLT_MAX};
        scan.least_gap = move->skin;
        scan.crushed = false;
        tdi_index_overlap(move->all->index, bounds_in_world(move, shape_at(move, move->at, move->skin)),
                          scan_piece, &scan);
        move->inner = INNER_SKIN * td_maxf(scan.least_gap, 0);
        if (!scan.deepest.collider || round == MAX_ESCAPES)
            break;
        const td_Vec2 from = move->at, normal = scan.deepest.normal;
        const float depth = move->skin - scan.deepest.distance;
        // Straight up out of ground, so that a slope does not shift it sideways.
        const td_Vec2 way =
            tdi_move_is_walkable(move, normal) && round < MAX_ESCAPES / 2 ? move->settings.up : normal;
        // A static collider is its own root, and may have other pieces that are in the way.
        const bool moves = scan.deepest.flags & (TDI_PIECE_KINEMATIC | TDI_PIECE_DYNAMIC);
        move->parting = scan.deepest.distance < -move->skin;
        tdi_move_shove(move, td_vec2_scale(way, depth / td_vec2_dot(way, normal)),
                       moves ? scan.deepest.root : 0);
        if (td_vec2_dot(td_vec2_sub(move->at, from), normal) < depth / 16)
            scan.hopeless[scan.hopeless_count++] = scan.deepest.key;
    }
    move->parting = false;
    move->footing.crushed = scan.crushed;
}
