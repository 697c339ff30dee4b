#include "sim/physics/step/touches.h"

#include "base/profile/zone.h"
#include "sim/physics/step/touches_find.h"
#include "tandem/messages.h"
#include "tandem/sort.h"

static bool has_news(const tdi_Step *step) {
    uint32_t flags = step->piece_flags & TDI_PIECE_SENSOR;
    for (int i = 0; i < step->chunk_count; i++)
        flags |= step->chunks.at[i].met_flags;
    return flags & (TDI_PIECE_SENSOR | TDI_PIECE_REPORTS_CONTACTS | TDI_PIECE_REPORTS_HITS) ||
           step->fixed.sensor_count || step->sleeping.sensor_count;
}

static int compare_meetings(const void *first, const void *second, void *user) {
    (void)user;
    const tdi_Meeting *a = first, *b = second;
    if (a->pair.low != b->pair.low || a->pair.high != b->pair.high)
        return tdi_touch_before(a->pair, b->pair) ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static bool append(tdi_Meetings *list, const tdi_Meetings *more, td_Allocator *allocator) {
    if (!more->count)
        return true;
    if (!TDI_ROOM_FOR(list->all, allocator, list->count + more->count))
        return false;
    memcpy(list->all.at + list->count, more->all.at, more->count * sizeof *more->all.at);
    list->count += more->count;
    return true;
}

// Leaves one meeting a pair, in order: the fastest or else the first, with the impulse of them all.
static void boil_down(tdi_Meetings *list) {
    if (list->count < 2)
        return;
    tdi_Meeting *all = list->all.at, *last = all;
    td_sort(all, list->count, sizeof *all, compare_meetings, NULL);
    for (int i = 1; i < list->count; i++) {
        if (tdi_touch_before(last->pair, all[i].pair)) {
            *++last = all[i];
            continue;
        }
        const float impulse = last->impulse + all[i].impulse;
        if (all[i].speed > last->speed)
            *last = all[i];
        last->impulse = impulse;
    }
    list->count = (int)(last - all) + 1;
}

static bool merge_findings(tdi_TouchWork *work, td_Allocator *allocator) {
    work->begun.count = work->blows.count = 0;
    for (int i = 0; i < work->finding_count; i++) {
        const tdi_Findings *findings = &work->findings.at[i];
        if (findings->failed)
            return td_error_set("out of memory for the contacts to report");
        if (!append(&work->begun, &findings->begun, allocator) ||
            !append(&work->blows, &findings->blows, allocator))
            return false;
    }
    boil_down(&work->begun);
    boil_down(&work->blows);
    return true;
}

static bool send_end(const tdi_Step *step, td_Entity target, td_Entity other) {
    return !tdi_store_alive(step->store, target) ||
           td_send(step->world, target, TD_CONTACT_END, &(td_ContactEnd){other});
}

static bool check_dormant(const tdi_Step *step) {
    tdi_TouchWork *work = step->touch_work;
    const Column *list = &step->store->singletons[step->types->touches->index];
    const uint64_t stamps[] = {atomic_load_explicit(&list->stamp, memory_order_relaxed), step->fixed.version,
                               step->sleeping.version};
    if (!TDI_ROOM_FOR(work->dormant, step->crew.allocator, work->known_count))
        return false;
    if (memcmp(stamps, work->dormant_stamps, sizeof stamps) != 0)
        memset(work->dormant.at, 0, work->known_count * sizeof *work->dormant.at);
    memcpy(work->dormant_stamps, stamps, sizeof stamps);
    return true;
}

// Gives the number of known pairs that last, or -1.
static int send_ends(const tdi_Step *step) {
    const tdi_TouchWork *work = step->touch_work;
    int count = 0;
    for (int i = 0; i < work->known_count; i++) {
        const tdi_Touch pair = work->known[i];
        const bool met = atomic_load_explicit(&work->lasting.at[i], memory_order_relaxed);
        if (!met && !work->dormant.at[i])
            work->dormant.at[i] =
                tdi_roster_is_undisturbed(step, pair.low) && tdi_roster_is_undisturbed(step, pair.high);
        if (met || work->dormant.at[i]) {
            atomic_store_explicit(&work->lasting.at[i], true, memory_order_relaxed);
            count++;
        } else if (!send_end(step, pair.low, pair.high) || !send_end(step, pair.high, pair.low)) {
            return -1;
        }
    }
    return count;
}

static bool remember(const tdi_Step *step, int lasting) {
    const tdi_TouchWork *work = step->touch_work;
    td_List *list = &((tdi_Touches *)tdi_store_singleton_mut(step->store, step->types->touches))->touches;
    tdi_Touch *touches = list->items;
    for (int i = 0, kept = 0; i < work->known_count; i++)
        if (atomic_load_explicit(&work->lasting.at[i], memory_order_relaxed))
            touches[kept++] = touches[i];
    if (!td_list_resize(step->world, list, lasting + work->begun.count))
        return false;
    touches = list->items;
    for (int fresh = work->begun.count; fresh > 0;) {
        const tdi_Touch pair = work->begun.all.at[fresh - 1].pair;
        tdi_Touch *place = &touches[lasting + fresh - 1];
        if (lasting > 0 && tdi_touch_before(pair, touches[lasting - 1])) {
            *place = touches[--lasting];
        } else {
            *place = pair;
            fresh--;
        }
    }
    return true;
}

// The same as the other entity sees it.
static tdi_Meeting reversed(tdi_Meeting meeting) {
    meeting.pair = (tdi_Touch){meeting.pair.high, meeting.pair.low};
    meeting.normal = td_vec2_negate(meeting.normal);
    return meeting;
}

static bool send_begin(const tdi_Step *step, tdi_Meeting meeting) {
    return td_send(step->world, meeting.pair.low, TD_CONTACT_BEGIN,
                   &(td_ContactBegin){meeting.pair.high, meeting.point, meeting.normal});
}

static bool send_hit(const tdi_Step *step, tdi_Meeting blow) {
    return !tdi_blow_is_felt(step, blow.pair.low, blow.speed) ||
           td_send(step->world, blow.pair.low, TD_HIT,
                   &(td_Hit){blow.pair.high, blow.point, blow.normal, blow.speed, blow.impulse});
}

bool tdi_touches_report(tdi_Step *step) {
    const td_List *known =
        &((const tdi_Touches *)tdi_store_singleton(step->store, step->types->touches))->touches;
    if (!known->count && !has_news(step))
        return true;
    TDI_ZONE("report contacts");
    if (!step->touch_work)
        step->touch_work = tdi_step_allocate(step, sizeof *step->touch_work);
    tdi_TouchWork *work = step->touch_work;
    if (!work)
        return false;
    work->known = known->items;
    work->known_count = known->count;
    if (!tdi_touches_find(step) || !merge_findings(work, step->crew.allocator) || !check_dormant(step))
        return false;

    const int lasting = send_ends(step);
    if (lasting < 0 || ((lasting < work->known_count || work->begun.count) && !remember(step, lasting)))
        return false;
    for (int i = 0; i < work->begun.count; i++)
        if (!send_begin(step, work->begun.all.at[i]) || !send_begin(step, reversed(work->begun.all.at[i])))
            return false;
    for (int i = 0; i < work->blows.count; i++)
        if (!send_hit(step, work->blows.all.at[i]) || !send_hit(step, reversed(work->blows.all.at[i])))
            return false;
    return true;
}
