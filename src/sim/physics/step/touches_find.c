#include "sim/physics/step/touches_find.h"

#include "sim/physics/geometry/distance.h"
#include "sim/physics/step/foresight.h"
#include "sim/physics/step/roster.h"

enum {
    BLOCK = 256 // of still colliders, for one task
};

typedef struct Search {
    const tdi_Step *step;
    tdi_Findings *findings;
    const tdi_Piece *piece;
    td_Vec2 path;           // of the piece
    const tdi_Piece *among; // what the leaves stand for
} Search;

static tdi_Touch pair_of(const tdi_Piece *a, const tdi_Piece *b) {
    return a->entity < b->entity ? (tdi_Touch){a->entity, b->entity} : (tdi_Touch){b->entity, a->entity};
}

// Ticks the pair off, if the game knows of it.
static bool goes_on(const tdi_Step *step, const tdi_Piece *a, const tdi_Piece *b) {
    const tdi_TouchWork *work = step->touch_work;
    const tdi_Touch pair = pair_of(a, b);
    int low = 0;
    for (int high = work->known_count; low < high;) {
        const int middle = low + (high - low) / 2;
        if (tdi_touch_before(work->known[middle], pair))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == work->known_count || tdi_touch_before(pair, work->known[low]))
        return false;
    atomic_store_explicit(&work->lasting.at[low], true, memory_order_relaxed);
    return true;
}

// `normal` is from `a` to `b`. Of a pair's meetings the earliest in the step comes first.
static tdi_Meeting meeting_of(const tdi_Piece *a, const tdi_Piece *b, td_Vec2 point, td_Vec2 normal,
                              float fraction) {
    const bool swapped = b->entity < a->entity;
    const uint64_t numbers = (uint64_t)(swapped ? b : a)->number << 24 | (swapped ? a : b)->number;
    const uint64_t time = fraction < 0 ? 0 : 1 + (uint64_t)(fraction * 16384);
    return (tdi_Meeting){pair_of(a, b), time << 49 | numbers << 1 | swapped, point,
                         swapped ? normal : td_vec2_negate(normal)};
}

static void note(const Search *search, tdi_Meetings *list, tdi_Meeting meeting) {
    if (TDI_ROOM_FOR(list->all, search->step->crew.allocator, list->count))
        list->all.at[list->count++] = meeting;
    else
        search->findings->failed = true;
}

static float closing_speed(const tdi_Step *step, const tdi_Contact *contact, td_Vec2 anchor) {
    const int32_t other = tdi_step_piece(step, contact->b)->body;
    td_Vec2 velocity = tdi_velocity_at(&step->bodies.at[step->pieces.at[contact->a].body], anchor);
    if (other != TDI_STILL_BODY)
        velocity = td_vec2_sub(
            velocity, tdi_velocity_at(&step->bodies.at[other], td_vec2_sub(anchor, contact->between)));
    return td_vec2_dot(velocity, contact->normal);
}

// From the centre of `a`: the nearer point, or between the two if they are about level.
static td_Vec2 anchor_of(const tdi_Contact *contact) {
    const float lead = contact->separations[1] - contact->separations[0];
    return td_absf(lead) > 1e-3f ? contact->anchors[lead < 0]
                                 : td_vec2_lerp(contact->anchors[0], contact->anchors[1], 0.5f);
}

static void look_at_contact(const Search *search, const tdi_Contact *contact) {
    const tdi_Step *step = search->step;
    const tdi_Piece *a = &step->pieces.at[contact->a], *b = tdi_step_piece(step, contact->b);
    const uint32_t flags = a->flags | b->flags;
    const bool struck = contact->impulse > 0;
    const bool begun = flags & TDI_PIECE_REPORTS_CONTACTS &&
                       (struck || contact->flags & TDI_CONTACT_TOUCHING) && !goes_on(step, a, b);
    if (!begun && !(struck && flags & TDI_PIECE_REPORTS_HITS))
        return;
    const td_Vec2 anchor = anchor_of(contact);
    const td_Vec2 centre = td_vec2_add(step->bodies.at[a->body].centre, tdi_foreseen_travel(step, contact));
    tdi_Meeting meeting = meeting_of(a, b, td_vec2_add(centre, anchor), contact->normal, -1);
    if (begun)
        note(search, &search->findings->begun, meeting);
    meeting.speed = closing_speed(step, contact, anchor);
    meeting.impulse = contact->impulse;
    if (struck && meeting.speed > 0 &&
        (tdi_blow_is_felt(step, a->entity, meeting.speed) ||
         tdi_blow_is_felt(step, b->entity, meeting.speed)))
        note(search, &search->findings->blows, meeting);
}

// A static sensor does not report the walls that it lies in.
static bool may_sense(const tdi_Piece *a, const tdi_Piece *b) {
    const uint32_t either = a->flags | b->flags;
    return either & TDI_PIECE_SENSOR && tdi_pieces_may_meet(a, b) &&
           (either & (TDI_PIECE_DYNAMIC | TDI_PIECE_KINEMATIC) || a->flags & b->flags & TDI_PIECE_SENSOR);
}

static void sense(const Search *search, const tdi_Piece *other) {
    const tdi_Piece *piece = search->piece;
    if (!may_sense(piece, other) || !tdi_overlap(&piece->convex, &other->convex) ||
        goes_on(search->step, piece, other))
        return;
    const tdi_Gap gap = tdi_distance(&piece->convex, &other->convex);
    const td_Vec2 point = td_vec2_add(piece->convex.position, td_vec2_lerp(gap.on_a, gap.on_b, 0.5f));
    note(search, &search->findings->begun, meeting_of(piece, other, point, gap.normal, -1));
}

static bool sense_leaf(uint32_t leaf, void *user) {
    const Search *search = user;
    sense(search, &search->among[leaf]);
    return true;
}

static bool may_hold_partner(const tdi_Still *still, const tdi_Piece *piece) {
    return (piece->flags & TDI_PIECE_SENSOR ? still->count : still->sensor_count) > 0;
}

static void sense_still(Search *search, const tdi_Still *still, tdi_Bounds bounds) {
    search->among = still->pieces.at;
    if (may_hold_partner(still, search->piece))
        tdi_tree_overlap(still->tree, bounds, sense_leaf, search);
}

// The straight line from where a piece's middle starts to where it ends.
static td_Vec2 path_of(const tdi_Step *step, const tdi_Piece *piece) {
    if (piece->body == TDI_STILL_BODY)
        return td_vec2(0, 0);
    const tdi_Motion *motion = &step->motions.at[piece->body];
    const td_Vec2 arm = td_vec2_sub(piece->convex.position, step->bodies.at[piece->body].centre);
    if (motion->turn == 0 || (arm.x == 0 && arm.y == 0))
        return motion->shift;
    return td_vec2_add(motion->shift, td_vec2_sub(td_vec2_rotate(arm, motion->turn), arm));
}

// Two pieces that each move less than this cannot pass through each other between two steps.
static bool outruns_itself(const tdi_Piece *piece, td_Vec2 path) {
    const float inner = tdi_convex_inner(&piece->convex);
    return td_vec2_length_squared(path) > inner * inner;
}

static void look_at_piece(Search *search, uint32_t at, bool paired) {
    const tdi_Step *step = search->step;
    const tdi_Piece *piece = search->piece = &step->pieces.at[at];
    if (paired)
        for (uint32_t i = step->pairs.starts[at]; i < step->pairs.starts[at + 1]; i++)
            sense(search, tdi_step_piece(step, step->pairs.partners[i]));
    sense_still(search, &step->sleeping, step->bounds.at[at]);
    if (outruns_itself(piece, path_of(step, piece))) {
        search->findings->fast_count++;
        search->findings->fast_flags |= piece->flags;
    }
}

static void look_at_chunks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    const bool sensors =
        step->piece_flags & TDI_PIECE_SENSOR || step->fixed.sensor_count || step->sleeping.sensor_count;
    for (int i = begin; i < end; i++) {
        const tdi_Chunk *chunk = &step->chunks.at[i];
        Search search = {step, &step->touch_work->findings.at[i]};
        if (chunk->met_flags & (TDI_PIECE_REPORTS_CONTACTS | TDI_PIECE_REPORTS_HITS))
            for (uint32_t k = 0; k < chunk->contacts.count; k++)
                look_at_contact(&search, &step->contacts.at[chunk->contacts.first + k]);
        for (uint32_t k = 0; sensors && k < chunk->pieces.count; k++)
            look_at_piece(&search, chunk->pieces.first + k, chunk->met_flags & TDI_PIECE_SENSOR);
    }
}

// The still colliders that may be new or changed. Only a search of all finds the bodies that start asleep.
static int suspect_count(const tdi_Roster *roster) {
    return roster->any_started_asleep ? (int)roster->record_end : roster->changed_count;
}

static void look_at_suspect(Search *search, int number) {
    const tdi_Step *step = search->step;
    const tdi_Roster *roster = step->roster;
    const tdi_Record *record = roster->any_started_asleep
                                   ? &roster->records.at[number]
                                   : tdi_record_find(roster, roster->changed_statics.at[number]);
    if (!record || !record->home || record->changed != roster->step_number)
        return;
    for (uint32_t next = record->first_piece; next; next = record->home->next.at[next - 1]) {
        search->piece = &record->home->pieces.at[next - 1];
        sense_still(search, &step->fixed, record->home->bounds.at[next - 1]);
        sense_still(search, &step->sleeping, record->home->bounds.at[next - 1]);
    }
}

static void look_at_suspects(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (int i = begin; i < end; i++)
        look_at_suspect(&(Search){step, &step->touch_work->findings.at[step->chunk_count + i / BLOCK]}, i);
}

// What a piece meets on its way counts as touching in this step. If it is out again, the next one ends that.
static bool cross_leaf(uint32_t leaf, void *user) {
    const Search *search = user;
    const tdi_Piece *piece = search->piece, *other = &search->among[leaf];
    if (!may_sense(piece, other))
        return true;
    const td_Vec2 drift = path_of(search->step, other);
    tdi_Impact impact;
    if (!tdi_cast(&piece->convex, td_vec2_sub(search->path, drift), &other->convex, 1, &impact) ||
        impact.inside || goes_on(search->step, piece, other))
        return true;
    const td_Vec2 point =
        td_vec2_add(td_vec2_add(other->convex.position, impact.point), td_vec2_scale(drift, impact.fraction));
    note(search, &search->findings->begun,
         meeting_of(piece, other, point, td_vec2_negate(impact.normal), impact.fraction));
    return true;
}

static float cross_still_leaf(uint32_t leaf, void *user) {
    cross_leaf(leaf, user);
    return 1;
}

static void cross_still(Search *search, const tdi_Still *still, tdi_Bounds bounds) {
    search->among = still->pieces.at;
    if (may_hold_partner(still, search->piece))
        tdi_tree_cast(still->tree, bounds, search->path, cross_still_leaf, search);
}

static void cross_chunks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (int i = begin; i < end; i++) {
        const tdi_Run pieces = step->chunks.at[i].pieces;
        Search search = {step, &step->touch_work->findings.at[i]};
        for (uint32_t at = pieces.first; search.findings->fast_count && at < pieces.first + pieces.count;
             at++) {
            search.piece = &step->pieces.at[at];
            search.path = path_of(step, search.piece);
            if (!outruns_itself(search.piece, search.path))
                continue;
            cross_still(&search, &step->fixed, step->bounds.at[at]);
            cross_still(&search, &step->sleeping, step->bounds.at[at]);
            search.among = step->pieces.at;
            tdi_paths_overlap(&step->touch_work->paths, tdi_path_bounds(step, at), cross_leaf, &search);
        }
    }
}

static bool find_crossings(tdi_Step *step) {
    tdi_TouchWork *work = step->touch_work;
    int count = 0;
    uint32_t flags = 0;
    for (int i = 0; i < step->chunk_count; i++) {
        count += work->findings.at[i].fast_count;
        flags |= work->findings.at[i].fast_flags;
    }
    if (!count)
        return true;
    const uint32_t wanted = flags & TDI_PIECE_SENSOR ? UINT32_MAX : TDI_PIECE_SENSOR;
    return tdi_paths_collect(&work->paths, step, wanted, 0, count) &&
           td_parallel_for(step->crew.jobs, step->chunk_count, 1, cross_chunks, step);
}

bool tdi_touches_find(tdi_Step *step) {
    tdi_TouchWork *work = step->touch_work;
    const int suspects =
        step->fixed.sensor_count || step->sleeping.sensor_count ? suspect_count(step->roster) : 0;
    work->finding_count = step->chunk_count + (suspects + BLOCK - 1) / BLOCK;
    if (!TDI_ROOM_FOR(work->findings, step->crew.allocator, work->finding_count) ||
        !TDI_ROOM_FOR(work->lasting, step->crew.allocator, work->known_count))
        return false;
    for (int i = 0; i < work->known_count; i++)
        atomic_store_explicit(&work->lasting.at[i], false, memory_order_relaxed);
    for (int i = 0; i < work->finding_count; i++) {
        tdi_Findings *findings = &work->findings.at[i];
        *findings = (tdi_Findings){.begun.all = findings->begun.all, .blows.all = findings->blows.all};
    }
    td_parallel_for(step->crew.jobs, step->chunk_count, 1, look_at_chunks, step);
    td_parallel_for(step->crew.jobs, suspects, BLOCK, look_at_suspects, step);
    return find_crossings(step);
}
