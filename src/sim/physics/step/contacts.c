// From pairs to contacts, with the forces that they had in the last step.
#include "base/core/bits.h"
#include "base/profile/zone.h"
#include "base/simd/cache.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/joints/joints.h"
#include "sim/physics/limits.h"
#include "sim/physics/mover/press.h"
#include "sim/physics/step/foresight.h"
#include "sim/physics/step/passes.h"
#include "sim/physics/step/seams.h"
#include "sim/physics/step/sweep.h"

#define PAIRS_AHEAD 12
#define CONTACTS_AHEAD 8

// Metres a second. What rises faster is on its way out of a one-way shape, however short the step.
#define LEAVING_SPEED 0.3f

// The pairs of one chunk that wait for their manifolds, and how far its contacts have come.
typedef struct Maker {
    const tdi_Step *step;
    const tdi_Columns *columns;
    const tdi_KeptContact *old;
    uint32_t old_count, old_next;
    td_Entity owner;
    uint32_t next; // contact
    bool bounces;

    int count;
    tdi_PieceId ids[TDI_COLLIDE_BATCH][2];
    const tdi_Convex *a[TDI_COLLIDE_BATCH], *b[TDI_COLLIDE_BATCH];
    float margins[TDI_COLLIDE_BATCH];
    tdi_Convex parted[TDI_COLLIDE_BATCH];
} Maker;

static uint32_t first_old_contact(const Maker *maker, const tdi_Piece *piece) {
    const tdi_Step *step = maker->step;
    const tdi_BodyState *state = piece->entity == piece->root
                                     ? &maker->columns->states[step->rows.at[piece->body]]
                                     : tdi_store_get(step->store, piece->entity, step->types->body_state->id);
    return state->first_contact;
}

// Old and new contacts come in the same order, so one walk along an owner's finds them all.
static inline const tdi_KeptContact *find_old(Maker *maker, const tdi_Piece *a, const tdi_Piece *b) {
    if (maker->owner != a->entity) {
        maker->owner = a->entity;
        maker->old_next = first_old_contact(maker, a);
    }
    const uint64_t key = tdi_piece_key(b);
    for (; maker->old_next < maker->old_count; maker->old_next++) {
        const tdi_KeptContact *old = &maker->old[maker->old_next];
        if (old->a != a->entity || old->number_a > a->number)
            break;
        const uint64_t old_key = (uint64_t)tdi_handle_index(old->b) << 32 | old->number_b;
        if (old->number_a == a->number && old_key >= key) {
            maker->old_next += old_key == key;
            return old_key == key && old->b == b->entity ? old : NULL;
        }
    }
    return NULL;
}

static td_Vec2 velocity_at(const tdi_Step *step, const tdi_Piece *piece, td_Vec2 point) {
    if (piece->body == TDI_STILL_BODY)
        return td_vec2(0, 0);
    const tdi_StepBody *body = &step->bodies.at[piece->body];
    return tdi_velocity_at(body, td_vec2_sub(point, body->centre));
}

// A one-way shape holds what it held before, and what has come from above it since the last step. What
// is on its way out of the top does not touch it.
static bool passes_through(const tdi_Step *step, const tdi_Piece *a, const tdi_Piece *b,
                           const tdi_Manifold *manifold, bool was_solid) {
    const td_Vec2 normal = manifold->normal;
    if ((a->flags & TDI_PIECE_ONE_WAY && td_vec2_cross(a->convex.axis, normal) < TDI_ONE_WAY_COSINE) ||
        (b->flags & TDI_PIECE_ONE_WAY && td_vec2_cross(b->convex.axis, normal) > -TDI_ONE_WAY_COSINE))
        return true;
    bool leaving = !was_solid;
    for (int i = 0; i < manifold->count && !was_solid; i++) {
        const td_Vec2 point = td_vec2_add(a->convex.position, manifold->points[i]);
        const float closing =
            td_vec2_dot(td_vec2_sub(velocity_at(step, a, point), velocity_at(step, b, point)), normal);
        if (manifold->separations[i] < -(TDI_SPECULATIVE + td_maxf(closing, 0) * step->dt))
            return true;
        leaving &= closing < -LEAVING_SPEED;
    }
    return leaving;
}

static inline float old_force(const tdi_KeptContact *old, uint8_t feature) {
    return old->features[0] == feature ? old->forces[0] : old->features[1] == feature ? old->forces[1] : 0;
}

static inline void add_contact(Maker *maker, const tdi_PieceId ids[2], tdi_Manifold *manifold) {
    static const tdi_KeptContact none = {.features = {TDI_NO_FEATURE, TDI_NO_FEATURE}};
    const tdi_Step *step = maker->step;
    const tdi_Piece *a = &step->pieces.at[ids[0]], *b = tdi_step_piece(step, ids[1]);
    const tdi_KeptContact *old = find_old(maker, a, b);
    if (TD_UNLIKELY(tdi_may_be_seam(a, b, manifold)))
        tdi_seam_smooth(step, a, b, manifold);
    if (TD_UNLIKELY((a->flags | b->flags) & TDI_PIECE_ONE_WAY) &&
        passes_through(step, a, b, manifold, old != NULL))
        return;
    old = old ? old : &none;
    const int last = manifold->count - 1;
    const td_Vec2 centre = step->bodies.at[a->body].centre, lever = td_vec2_sub(a->convex.position, centre);
    const uint8_t second = last ? manifold->features[1] : TDI_NO_FEATURE;
    // Member by member, since building it first and then copying it stalls the processor.
    tdi_Contact *contact = &step->contacts.at[maker->next];
    tdi_cache_claim(contact + CONTACTS_AHEAD);
    contact->normal = manifold->normal;
    contact->friction = a->friction == b->friction ? a->friction : td_sqrtf(a->friction * b->friction);
    contact->restitution = td_maxf(a->restitution, b->restitution);
    contact->anchors[0] = td_vec2_add(lever, manifold->points[0]);
    contact->anchors[1] = td_vec2_add(lever, manifold->points[last]);
    contact->separations[0] = manifold->separations[0];
    contact->separations[1] = manifold->separations[last];
    contact->between =
        b->body == TDI_STILL_BODY ? td_vec2(0, 0) : td_vec2_sub(step->bodies.at[b->body].centre, centre);
    contact->forces[0] = old_force(old, manifold->features[0]);
    contact->features[0] = manifold->features[0];
    contact->forces[1] = last ? old_force(old, second) : 0;
    contact->forces[2] = old->forces[2];
    contact->conveyor_speed = a->conveyor_speed + b->conveyor_speed;
    contact->a = ids[0];
    contact->b = ids[1];
    contact->flags = old->flags;
    contact->features[1] = second;
    const bool pushed = b->flags & TDI_PIECE_DYNAMIC || b->body == TDI_STILL_BODY;
    step->links.at[maker->next] = (tdi_Link){a->body, pushed ? b->body : tdi_link_flip(b->body)};
    maker->bounces |= a->restitution + b->restitution > 0;
    step->parties.at[maker->next] = (tdi_Parties){a->entity, b->entity, a->number, b->number};
    step->point_counts.at[maker->next] = manifold->count;
    tdi_Run *owned = &step->owned.at[a->body];
    owned->first = maker->next++ - owned->count++;
}

static void flush(Maker *maker) {
    tdi_Manifold manifolds[TDI_COLLIDE_BATCH];
    tdi_collide_many(maker->step->crew.simd, maker->a, maker->b, maker->margins, maker->count, manifolds);
    for (int i = 0; i < maker->count; i++)
        if (manifolds[i].count ||
            (maker->step->joints.count && tdi_foreseen_manifold(maker->step, maker->ids[i], &manifolds[i])))
            add_contact(maker, maker->ids[i], &manifolds[i]);
    maker->count = 0;
}

static td_Vec2 scatter_of(const tdi_Piece *piece) {
    const uint64_t bits = tdi_mix64(tdi_piece_key(piece) + 1);
    return td_vec2((float)(bits & 0xffff) / 0x10000, (float)(bits >> 16 & 0xffff) / 0x10000);
}

// Shapes on one spot would all part along one line. Each is taken to lie a little to a side of its own.
static tdi_Convex parted_from(const tdi_Piece *a, const tdi_Piece *b) {
    const td_Vec2 at = a->convex.position;
    const float amount = td_maxf(TDI_SLOP / 8, 1e-6f * td_maxf(td_absf(at.x), td_absf(at.y)));
    tdi_Convex moved = b->convex;
    moved.position = td_vec2_add(at, td_vec2_scale(td_vec2_sub(scatter_of(b), scatter_of(a)), amount));
    return moved;
}

// Neighbours in space may lie anywhere in memory.
static inline void expect_piece(const tdi_Step *step, tdi_PieceId id) {
    const char *piece = (const char *)tdi_step_piece(step, id);
    tdi_cache_expect(piece);
    tdi_cache_expect(piece + sizeof(tdi_Piece) - 1);
}

static void make_chunk(Maker *maker, tdi_Chunk *chunk) {
    const tdi_Step *step = maker->step;
    const uint32_t *starts = step->pairs.starts;
    const uint32_t last_pair = starts[step->piece_count];
    uint32_t met = 0;
    maker->columns = chunk->columns;
    maker->bounces = false;
    maker->next = chunk->contacts.first = starts[chunk->pieces.first];
    memset(step->owned.at + chunk->bodies.first, 0, chunk->bodies.count * sizeof *step->owned.at);
    for (uint32_t id = chunk->pieces.first; id < chunk->pieces.first + chunk->pieces.count; id++) {
        const tdi_Piece *a = &step->pieces.at[id];
        for (uint32_t pair = starts[id]; pair < starts[id + 1]; pair++) {
            const tdi_PieceId partner = step->pairs.partners[pair];
            const tdi_Piece *b = tdi_step_piece(step, partner);
            if (pair + PAIRS_AHEAD < last_pair)
                expect_piece(step, step->pairs.partners[pair + PAIRS_AHEAD]);
            met |= a->flags | b->flags;
            if (TD_UNLIKELY((a->flags | b->flags) & TDI_PIECE_SENSOR) ||
                (step->joints.count && step->bodies.at[a->body].flags & TDI_BODY_JOINTED &&
                 tdi_joints_keep_apart(step, a->root, b->root)))
                continue;
            if (b->body != TDI_STILL_BODY)
                tdi_cache_expect(&step->bodies.at[b->body].centre);
            const int i = maker->count++;
            maker->ids[i][0] = id;
            maker->ids[i][1] = partner;
            maker->a[i] = &a->convex;
            maker->b[i] = &b->convex;
            maker->margins[i] = a->margin + b->margin;
            if (TD_UNLIKELY((a->convex.position.x == b->convex.position.x) &
                            (a->convex.position.y == b->convex.position.y))) {
                maker->parted[i] = parted_from(a, b);
                maker->b[i] = &maker->parted[i];
            }
            if (maker->count == TDI_COLLIDE_BATCH)
                flush(maker);
        }
    }
    if (maker->count)
        flush(maker);
    chunk->contacts.count = maker->next - chunk->contacts.first;
    chunk->met_flags = met;
    if (met & TDI_PIECE_KINEMATIC)
        tdi_movers_press(step, chunk);
    chunk->bounces = maker->bounces;
}

static void make_chunks(int begin, int end, void *user) {
    Maker maker;
    maker.step = user;
    const tdi_KeptContacts *kept = tdi_store_singleton(maker.step->store, maker.step->types->contacts);
    maker.old = kept->contacts.items;
    maker.old_count = (uint32_t)kept->contacts.count;
    maker.owner = 0;
    maker.old_next = 0;
    maker.count = 0;
    for (int i = begin; i < end; i++)
        make_chunk(&maker, &maker.step->chunks.at[i]);
}

bool tdi_contacts_make(tdi_Step *step) {
    TDI_ZONE("contacts");
    const uint32_t pair_count = step->pairs.starts[step->piece_count];
    if (!TDI_ROOM_FOR(step->contacts, step->crew.allocator, pair_count + CONTACTS_AHEAD) ||
        !TDI_ROOM_FOR(step->point_counts, step->crew.allocator, pair_count) ||
        !TDI_ROOM_FOR(step->parties, step->crew.allocator, pair_count) ||
        !TDI_ROOM_FOR(step->links, step->crew.allocator, pair_count))
        return false;
    td_parallel_for(step->crew.jobs, step->chunk_count, 1, make_chunks, step);
    step->bounces = false;
    for (int i = 0; i < step->chunk_count; i++)
        step->bounces |= step->chunks.at[i].bounces;
    return true;
}
