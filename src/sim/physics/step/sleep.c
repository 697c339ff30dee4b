#include "sim/physics/step/sleep.h"

#include "base/profile/zone.h"
#include "sim/physics/check.h"
#include "sim/physics/mass.h"
#include "sim/physics/solver/islands.h"
#include "sim/physics/step/review.h"

enum {
    NONE = -1,
    RECENT_SUPPORTS = 8, // one that is named again within so many is not listed again
};

void *tdi_state_append(const tdi_Step *step, td_List *list, size_t count) {
    const TypeInfo *element = tdi_type(step->world, list->type)->element;
    if (!tdi_sequence_reserve(step->store->collections, element, (Sequence *)list,
                              list->count + (int64_t)count))
        return NULL;
    list->count += (int32_t)count;
    return (char *)list->items + (list->count - count) * element->size;
}

// An island in the making.
typedef struct Bed {
    tdi_Step *step;
    tdi_Sleepers *sleepers;
    uint32_t number;
    tdi_Island island;
} Bed;

static bool open_bed(tdi_Step *step, Bed *bed) {
    tdi_Sleepers *sleepers = tdi_store_singleton_mut(step->store, step->types->sleepers);
    sleepers->gravity = step->settings.gravity;
    *bed = (Bed){step,
                 sleepers,
                 0,
                 {.first_member = (uint32_t)sleepers->members.count,
                  .first_contact = (uint32_t)sleepers->contacts.count}};
    if (sleepers->free_islands.count)
        bed->number = ((uint32_t *)sleepers->free_islands.items)[--sleepers->free_islands.count];
    if (bed->number - 1 < (uint32_t)sleepers->islands.count && !tdi_island_at(sleepers, bed->number))
        return true;
    tdi_Island *added = tdi_state_append(step, &sleepers->islands, 1);
    if (added)
        *added = (tdi_Island){0};
    bed->number = (uint32_t)sleepers->islands.count;
    return added && TDI_ROOM_FOR(step->sleep->asked, step->crew.allocator, bed->number) &&
           TDI_ROOM_FOR(step->sleep->queue, step->crew.allocator, bed->number);
}

static void close_bed(const Bed *bed) {
    ((tdi_Island *)bed->sleepers->islands.items)[bed->number - 1] = bed->island;
}

static bool add_member(Bed *bed, td_Entity entity, uint32_t *count) {
    td_Entity *member = tdi_state_append(bed->step, &bed->sleepers->members, 1);
    if (member)
        *member = entity;
    ++*count;
    return member != NULL;
}

static bool add_part(const tdi_Columns *columns, int row, tdi_Pose local __attribute__((unused)),
                     void *user) {
    Bed *bed = user;
    return tdi_lull(bed->step, columns, row, bed->number) &&
           add_member(bed, columns->table->entities[row], &bed->island.body_count);
}

static bool add_body(Bed *bed, const tdi_Columns *columns, int row) {
    tdi_column_touch(bed->step->store, tdi_table_column(columns->table, TD_VELOCITY));
    columns->velocities[row] = (td_Velocity){0};
    return add_part(columns, row, (tdi_Pose){0}, bed) &&
           (!columns->children ||
            tdi_parts_visit(bed->step->world, columns->table->entities[row], add_part, bed));
}

typedef struct Weighing {
    const tdi_Roster *roster;
    tdi_Scales scales;
} Weighing;

static bool weigh_part(const tdi_Columns *columns, int row, tdi_Pose local, void *user) {
    Weighing *weighing = user;
    const tdi_Record *record = tdi_record_find(weighing->roster, columns->table->entities[row]);
    tdi_scales_add(&weighing->scales, columns, row, record->form, local);
    return true;
}

// Otherwise the fault would show only when the body wakes. It and its parts must have their records.
static bool check_mass(const tdi_Step *step, const tdi_Columns *columns, int row) {
    const td_Entity entity = columns->table->entities[row];
    Weighing weighing = {step->roster};
    if (columns->colliders)
        weigh_part(columns, row, (tdi_Pose){0}, &weighing);
    if (columns->children)
        tdi_parts_visit(step->world, entity, weigh_part, &weighing);
    const float mass = tdi_scales_read(&weighing.scales, &columns->bodies[row]).mass;
    return mass >= TDI_MIN_MASS || tdi_blame_mass(entity, mass);
}

bool tdi_sleep_alone(tdi_Step *step, const tdi_Columns *columns, int row) {
    Bed bed;
    step->roster->any_started_asleep = true;
    if (!open_bed(step, &bed) || !add_body(&bed, columns, row))
        return false;
    close_bed(&bed);
    return check_mass(step, columns, row);
}

static bool add_support(Bed *bed, td_Entity entity) {
    tdi_record_find(bed->step->roster, entity)->supporting = true;
    const td_Entity *end = (const td_Entity *)bed->sleepers->members.items + bed->sleepers->members.count;
    for (uint32_t back = 1; back <= bed->island.support_count && back <= RECENT_SUPPORTS; back++)
        if (*(end - back) == entity)
            return true;
    return add_member(bed, entity, &bed->island.support_count);
}

static const tdi_Chunk *chunk_of(const tdi_Step *step, int32_t body) {
    int low = 0, high = step->chunk_count - 1;
    while (low < high) {
        const int middle = (low + high + 1) / 2;
        if (step->chunks.at[middle].bodies.first <= (uint32_t)body)
            low = middle;
        else
            high = middle - 1;
    }
    return &step->chunks.at[low];
}

static bool add_contacts(Bed *bed, int32_t body) {
    const tdi_Step *step = bed->step;
    const tdi_Run owned = step->owned.at[body];
    if (!owned.count)
        return true;
    const tdi_Chunk *chunk = chunk_of(step, body);
    const tdi_KeptContacts *kept = tdi_store_singleton(step->store, step->types->contacts);
    const tdi_KeptContact *from = (const tdi_KeptContact *)kept->contacts.items + chunk->first_kept +
                                  (owned.first - chunk->contacts.first);
    tdi_KeptContact *to = tdi_state_append(step, &bed->sleepers->contacts, owned.count);
    if (!to)
        return false;
    memcpy(to, from, owned.count * sizeof *to);
    bed->island.contact_count += owned.count;
    for (uint32_t i = 0; i < owned.count; i++)
        if (step->links.at[owned.first + i].b == TDI_STILL_BODY && !add_support(bed, from[i].b))
            return false;
    return true;
}

static bool put_to_bed(tdi_Step *step, int32_t root) {
    const tdi_Sleep *sleep = step->sleep;
    Bed bed;
    bool done = open_bed(step, &bed);
    for (int32_t body = root; done && body != NONE; body = sleep->next_body.at[body])
        done = add_body(&bed, chunk_of(step, body)->columns, (int)step->rows.at[body]);
    for (int32_t i = sleep->first_joint.at[root]; done && i != NONE; i = sleep->next_joint.at[i])
        done = add_member(&bed, step->joints.entities[i], &bed.island.joint_count);
    for (int32_t body = root; done && body != NONE; body = sleep->next_body.at[body])
        done = add_contacts(&bed, body);
    if (done)
        close_bed(&bed);
    return done;
}

// Gives whether any island has none. A root comes before the rest of its island.
static bool spread_restlessness(const tdi_Step *step) {
    bool *restless = step->sleep->restless.at;
    const int32_t *roots = step->islands->roots.at;
    for (int i = 0; i < step->joints.count; i++) {
        const tdi_Link link = step->joints.links[i];
        if (link.a < TDI_STILL_BODY || link.b < TDI_STILL_BODY)
            restless[tdi_link_dynamic_end(link)] = true;
    }
    bool any_calm = false;
    for (int body = step->body_count; body-- > 0;) {
        if (restless[body])
            restless[roots[body]] = true;
        any_calm |= roots[body] == body && !restless[body];
    }
    return any_calm;
}

static bool link_members(tdi_Step *step) {
    tdi_Sleep *sleep = step->sleep;
    const int32_t *roots = step->islands->roots.at;
    if (!TDI_ROOM_FOR(sleep->next_body, step->crew.allocator, step->body_count) ||
        !TDI_ROOM_FOR(sleep->first_joint, step->crew.allocator, step->body_count) ||
        !TDI_ROOM_FOR(sleep->next_joint, step->crew.allocator, step->joints.count))
        return false;
    for (int body = 0; body < step->body_count; body++)
        sleep->next_body.at[body] = sleep->first_joint.at[body] = NONE;
    for (int body = step->body_count; body-- > 0;) {
        if (roots[body] != body) {
            sleep->next_body.at[body] = sleep->next_body.at[roots[body]];
            sleep->next_body.at[roots[body]] = body;
        }
    }
    for (int i = step->joints.count; i-- > 0;) {
        int32_t *first = &sleep->first_joint.at[roots[tdi_link_dynamic_end(step->joints.links[i])]];
        sleep->next_joint.at[i] = *first;
        *first = i;
    }
    return true;
}

bool tdi_sleep_fall(tdi_Step *step) {
    uint32_t sleepy = 0;
    for (int i = 0; i < step->chunk_count; i++)
        sleepy += step->chunks.at[i].sleepy_count;
    if (!sleepy)
        return true;
    TDI_ZONE("sleep");
    if (!spread_restlessness(step))
        return true;
    if (!link_members(step))
        return false;
    for (int body = 0; body < step->body_count; body++)
        if (step->islands->roots.at[body] == body && !step->sleep->restless.at[body] &&
            !put_to_bed(step, body))
            return false;
    return true;
}
