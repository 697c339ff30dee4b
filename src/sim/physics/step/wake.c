#include "base/profile/zone.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/step/review.h"
#include "sim/physics/step/sleep.h"
#include "tandem/sort.h"

const tdi_Island *tdi_island_at(const tdi_Sleepers *sleepers, uint32_t island) {
    if (island - 1 >= (uint32_t)sleepers->islands.count)
        return NULL;
    const tdi_Island *at = (const tdi_Island *)sleepers->islands.items + (island - 1);
    const uint64_t members =
        (uint64_t)at->first_member + at->body_count + at->joint_count + at->support_count;
    const bool sound = at->body_count && members <= (uint64_t)sleepers->members.count &&
                       (uint64_t)at->first_contact + at->contact_count <= (uint64_t)sleepers->contacts.count;
    return sound ? at : NULL;
}

void tdi_sleep_disturb_island(const tdi_Step *step, uint32_t island) {
    tdi_Sleep *sleep = step->sleep;
    if (tdi_island_at(tdi_sleepers(step), island) &&
        !atomic_exchange_explicit(&sleep->asked.at[island], true, memory_order_relaxed))
        sleep->queue.at[atomic_fetch_add_explicit(&sleep->queued, 1, memory_order_relaxed)] = island;
}

bool tdi_sleep_disturb(tdi_Step *step, td_Entity body) {
    const tdi_Record *record = tdi_record_find(step->roster, body);
    if (record && record->home == &step->sleeping)
        tdi_sleep_disturb_island(step, record->island);
    return true;
}

void tdi_sleep_doubt(tdi_Step *step, uint32_t island, bool supporting) {
    if (step->sleep->records_hold)
        tdi_sleep_disturb_island(step, island);
    step->sleep->must_verify |= supporting;
}

static uint64_t sleepers_stamp(const tdi_Step *step) {
    const Column *singleton = &step->store->singletons[step->types->sleepers->index];
    return atomic_load_explicit(&singleton->stamp, memory_order_relaxed) + 1;
}

bool tdi_sleep_begin(tdi_Step *step, bool joints_changed) {
    tdi_Sleep *sleep = step->sleep;
    const tdi_Sleepers *sleepers = tdi_sleepers(step);
    if (!TDI_ROOM_FOR(sleep->asked, step->crew.allocator, sleepers->islands.count) ||
        !TDI_ROOM_FOR(sleep->queue, step->crew.allocator, sleepers->islands.count))
        return false;
    sleep->records_hold = sleep->stamp == sleepers_stamp(step);
    sleep->must_verify = !sleep->records_hold || joints_changed;
    const td_Vec2 gravity = step->settings.gravity;
    if (step->settings.sleep_speed == 0 || gravity.x != sleepers->gravity.x ||
        gravity.y != sleepers->gravity.y)
        for (int island = 1; island <= sleepers->islands.count; island++)
            tdi_sleep_disturb_island(step, (uint32_t)island);
    return true;
}

void tdi_sleep_close(tdi_Step *step) {
    step->sleep->stamp = sleepers_stamp(step);
}

static void empty_queue(tdi_Sleep *sleep) {
    for (int i = atomic_exchange_explicit(&sleep->queued, 0, memory_order_relaxed); i-- > 0;)
        atomic_store_explicit(&sleep->asked.at[sleep->queue.at[i]], false, memory_order_relaxed);
    sleep->woken = 0;
}

void tdi_sleep_clear(tdi_Step *step) {
    empty_queue(step->sleep);
    step->sleep->stamp = 0;
}

typedef struct Nudge {
    const tdi_Step *step;
    const tdi_Piece *piece;
    const tdi_Still *still;
    uint32_t needed, ignored; // flags of the pieces to wake
} Nudge;

static bool nudge(uint32_t leaf, void *user) {
    const Nudge *by = user;
    const tdi_Piece *piece = by->piece, *other = &by->still->pieces.at[leaf];
    if (!(other->flags & by->needed) || other->flags & by->ignored || !tdi_pieces_may_meet(piece, other))
        return true;
    const tdi_Record *record = tdi_record_find(by->step->roster, other->entity);
    // A body that starts asleep is not woken by the ground that is made with it.
    const bool are_both_new =
        piece->body == TDI_STILL_BODY && record->changed == by->step->roster->step_number;
    if (are_both_new || !tdi_island_at(tdi_sleepers(by->step), record->island) ||
        atomic_load_explicit(&by->step->sleep->asked.at[record->island], memory_order_relaxed))
        return true;
    tdi_Manifold manifold;
    tdi_collide(&piece->convex, &other->convex, piece->margin + other->margin, &manifold);
    if (manifold.count)
        tdi_sleep_disturb_island(by->step, record->island);
    return true;
}

void tdi_sleep_disturb_by_statics(tdi_Step *step) {
    const tdi_Still *fixed = &step->fixed;
    for (int i = 0; i < step->roster->changed_count && tdi_sleepers(step)->islands.count; i++) {
        const tdi_Record *record = tdi_record_find(step->roster, step->roster->changed_statics.at[i]);
        for (uint32_t next = record->first_piece; next; next = fixed->next.at[next - 1]) {
            const tdi_Piece *piece = &fixed->pieces.at[next - 1];
            const tdi_Bounds bounds = fixed->bounds.at[next - 1];
            tdi_tree_overlap(step->sleeping.tree, bounds, nudge,
                             &(Nudge){step, piece, &step->sleeping, TDI_PIECE_DYNAMIC});
            if (piece->flags & TDI_PIECE_SENSOR || fixed->sensor_count)
                tdi_tree_overlap(fixed->tree, bounds, nudge,
                                 &(Nudge){step, piece, fixed, TDI_PIECE_KINEMATIC});
        }
    }
}

static void nudge_with_awake(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (int i = begin; i < end; i++)
        if (!(step->pieces.at[i].flags & TDI_PIECE_SENSOR))
            tdi_tree_overlap(
                step->sleeping.tree, step->bounds.at[i], nudge,
                &(Nudge){step, &step->pieces.at[i], &step->sleeping, TDI_PIECE_DYNAMIC, TDI_PIECE_SENSOR});
}

void tdi_sleep_disturb_by_awake(tdi_Step *step) {
    if (!step->sleeping.count)
        return;
    TDI_ZONE("wake");
    td_parallel_for(step->crew.jobs, step->piece_count, TDI_CHUNK_BODIES, nudge_with_awake, step);
}

static bool is_intact(const tdi_Step *step, const tdi_Island *island, uint32_t number) {
    const td_Entity *member = (const td_Entity *)tdi_sleepers(step)->members.items + island->first_member;
    for (uint32_t i = 0; i < island->body_count; i++) {
        const tdi_Record *record = tdi_record_find(step->roster, *member++);
        if (!record || record->island != number)
            return false;
    }
    for (uint32_t i = 0; i < island->joint_count; i++)
        if (!tdi_store_get(step->store, *member++, TD_JOINT))
            return false;
    for (uint32_t i = 0; i < island->support_count; i++) {
        tdi_Record *record = tdi_record_find(step->roster, *member++);
        if (!record || record->home != &step->fixed || record->changed == step->roster->step_number)
            return false;
        record->supporting = true;
    }
    return true;
}

static void verify(tdi_Step *step) {
    const tdi_Sleepers *sleepers = tdi_sleepers(step);
    for (uint32_t number = 1; number <= (uint32_t)sleepers->islands.count; number++) {
        const tdi_Island *island = tdi_island_at(sleepers, number);
        if (island && !is_intact(step, island, number))
            tdi_sleep_disturb_island(step, number);
    }
    step->sleep->must_verify = false;
}

// Its contacts join those of the last step, where its bodies will look for their forces.
static bool bring_back_contacts(tdi_Step *step, const tdi_Island *island) {
    if (!island->contact_count)
        return true;
    tdi_KeptContacts *kept = tdi_store_singleton_mut(step->store, step->types->contacts);
    const uint32_t first = (uint32_t)kept->contacts.count;
    tdi_KeptContact *contacts = tdi_state_append(step, &kept->contacts, island->contact_count);
    if (!contacts)
        return false;
    memcpy(contacts, (const tdi_KeptContact *)tdi_sleepers(step)->contacts.items + island->first_contact,
           island->contact_count * sizeof *contacts);
    for (uint32_t i = 0; i < island->contact_count; i++) {
        if (i && contacts[i].a == contacts[i - 1].a)
            continue;
        tdi_BodyState *state = tdi_store_get_mut(step->store, contacts[i].a, step->types->body_state->id);
        if (state && state->print == TDI_PRINT_AWAKE)
            state->first_contact = first + i;
    }
    return true;
}

static bool wake_island(tdi_Step *step, uint32_t number) {
    const tdi_Sleepers *sleepers = tdi_sleepers(step);
    const tdi_Island *island = tdi_island_at(sleepers, number);
    const td_Entity *members = (const td_Entity *)sleepers->members.items + island->first_member;
    for (uint32_t i = 0; i < island->body_count; i++) {
        const Slot slot = tdi_store_slot(step->store, members[i]);
        const tdi_BodyState *state = tdi_store_get(step->store, members[i], step->types->body_state->id);
        if (state && state->island == number)
            tdi_rouse(step, &step->roster->listings.at[tdi_slot_table(slot)].columns,
                      (int)tdi_slot_row(slot));
    }
    return bring_back_contacts(step, island);
}

bool tdi_sleep_wake(tdi_Step *step) {
    tdi_Sleep *sleep = step->sleep;
    while (tdi_sleep_is_disturbed(step) || sleep->must_verify) {
        if (!tdi_sleep_is_disturbed(step))
            verify(step);
        else if (!wake_island(step, sleep->queue.at[sleep->woken++]))
            return false;
    }
    return tdi_tree_commit(step->fixed.tree) && tdi_tree_commit(step->sleeping.tree);
}

static int compare_numbers(const void *a, const void *b, void *user __attribute__((unused))) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Moves the members, or the contacts, of the islands together, in the order of the islands.
static bool close_gaps(tdi_Step *step, tdi_Sleepers *sleepers, bool of_contacts) {
    td_List *list = of_contacts ? &sleepers->contacts : &sleepers->members;
    const size_t size = of_contacts ? sizeof(tdi_KeptContact) : sizeof(td_Entity);
    size_t used = 0;
    for (int i = 0; i < sleepers->islands.count; i++) {
        tdi_Island *island = (tdi_Island *)tdi_island_at(sleepers, (uint32_t)i + 1);
        if (!island)
            continue;
        uint32_t *first = of_contacts ? &island->first_contact : &island->first_member;
        const size_t count = of_contacts ? island->contact_count
                                         : island->body_count + island->joint_count + island->support_count;
        if (used + count > (size_t)list->count)
            return td_error_set("the state of the sleeping bodies is damaged");
        if (!TDI_ROOM_FOR(step->sleep->spare, step->crew.allocator, (used + count) * size))
            return false;
        if (count)
            memcpy(step->sleep->spare.at + used * size, (char *)list->items + *first * size, count * size);
        *first = (uint32_t)used;
        used += count;
    }
    if (used)
        memcpy(list->items, step->sleep->spare.at, used * size);
    list->count = (int32_t)used;
    *(of_contacts ? &sleepers->contact_gaps : &sleepers->member_gaps) = 0;
    return true;
}

bool tdi_sleep_free_woken(tdi_Step *step) {
    tdi_Sleep *sleep = step->sleep;
    if (!sleep->woken)
        return true;
    tdi_Sleepers *sleepers = tdi_store_singleton_mut(step->store, step->types->sleepers);
    uint32_t *freed = tdi_state_append(step, &sleepers->free_islands, (size_t)sleep->woken);
    if (!freed)
        return false;
    td_sort(sleep->queue.at, sleep->woken, sizeof *sleep->queue.at, compare_numbers, NULL);
    for (int i = 0; i < sleep->woken; i++) {
        tdi_Island *island = (tdi_Island *)sleepers->islands.items + (sleep->queue.at[i] - 1);
        sleepers->member_gaps += island->body_count + island->joint_count + island->support_count;
        sleepers->contact_gaps += island->contact_count;
        *island = (tdi_Island){0};
        freed[i] = sleep->queue.at[i];
    }
    empty_queue(sleep);
    if (sleepers->free_islands.count >= sleepers->islands.count)
        sleepers->islands.count = sleepers->free_islands.count = 0;
    return (sleepers->member_gaps <= (uint32_t)sleepers->members.count / 2 ||
            close_gaps(step, sleepers, false)) &&
           (sleepers->contact_gaps <= (uint32_t)sleepers->contacts.count / 2 ||
            close_gaps(step, sleepers, true));
}
