// Three stores take turns. Two are published; the third takes the last tick but one of a frame that runs
// several, while the view is still reading the others.
#include "sim/world/past.h"
#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/store/removals.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

typedef struct Moment {
    Store store;
    bool whole;
    uint64_t tick, restores;
} Moment;

struct td_Past {
    Sim *sim;
    td_Allocator *allocator;
    td_World latest_world, previous_world;
    NearCache latest_near, previous_near;
    ProbeCache latest_probes, previous_probes;
    DebugList debug;
    uint64_t debug_version;
    Moment moments[3];
    Moment *latest, *previous, *spare;
    EventLogs published, pending, none;
    bool watches_changed;
    uint8_t wanted[TD_MAX_TYPES], held[TD_MAX_TYPES], access[TD_MAX_TYPES];
};

static bool capture(td_Past *past, Moment *moment) {
    Sim *sim = past->sim;
    if (!moment->store.tables) {
        if (!tdi_store_init(&moment->store, sim->store.schema, past->allocator, past->allocator)) {
            tdi_store_free(&moment->store);
            return false;
        }
        moment->store.held = past->held;
    }
    moment->whole = tdi_store_capture(&moment->store, &sim->store);
    moment->tick = tdi_clock(&sim->world)->tick;
    moment->restores = sim->restores;
    return moment->whole;
}

static void want(td_Past *past, const TypeInfo *type) {
    past->watches_changed |= !past->wanted[type->id];
    past->wanted[type->id] = true;
    if (type->marks)
        past->wanted[type->marks->id] = true;
    if (type->companion)
        past->wanted[type->companion->id] = true;
}

td_Past *td_past_create(td_World *world) {
    if (!tdi_check_owner(world, __func__))
        return NULL;
    Foundation *foundation = world->foundation;
    td_Allocator *allocator = td_memory_allocator(foundation->memory, "past");
    td_Past *past = allocator ? td_allocate(allocator, sizeof *past, _Alignof(td_Past)) : NULL;
    if (!past)
        return NULL;
    memset(past, 0, sizeof *past);
    past->sim = world->sim;
    past->allocator = allocator;
    past->debug.texts.allocator = past->latest_near.allocator = past->previous_near.allocator = allocator;
    past->latest_probes.allocator = past->previous_probes.allocator = allocator;
    past->latest = &past->moments[0];
    past->previous = &past->moments[1];
    past->spare = &past->moments[2];
    want(past, foundation->clock);
    want(past, foundation->teleports);
    want(past, tdi_type(world, TD_PARENT));
    want(past, tdi_type(world, TD_CHILDREN));
    if (td_past_publish(past))
        return past;
    td_past_destroy(past);
    return NULL;
}

static void forget_moments(td_Past *past) {
    for (int i = 0; i < TD_COUNT(past->moments); i++) {
        tdi_store_free(&past->moments[i].store);
        past->moments[i].whole = false;
    }
}

void td_past_destroy(td_Past *past) {
    if (!past)
        return;
    forget_moments(past);
    tdi_removals_free(&past->sim->store, past);
    tdi_near_cache_free(&past->latest_near);
    tdi_near_cache_free(&past->previous_near);
    tdi_probe_cache_free(&past->latest_probes);
    tdi_probe_cache_free(&past->previous_probes);
    tdi_debug_free(&past->debug);
    tdi_events_free(past->allocator, past->sim->store.schema, &past->published);
    tdi_events_free(past->allocator, past->sim->store.schema, &past->pending);
    td_release(past->allocator, past, sizeof *past, _Alignof(td_Past));
}

bool td_past_watch(td_Past *past, td_Type type) {
    if (!TDI_GIVEN(past) || !tdi_check_owner(&past->sim->world, __func__))
        return false;
    const td_World *world = &past->sim->world;
    const TypeInfo *info = tdi_type(world, type);
    info = tdi_check_role(world, __func__, type,
                          info && info->role == ROLE_SINGLETON ? ROLE_SINGLETON : ROLE_COMPONENT);
    if (!info)
        return false;
    want(past, info);
    const SeenTypes seen = tdi_seen_types(world);
    for (int i = 0; type == TD_COLLIDER && i < SEEN_TYPE_COUNT; i++)
        want(past, tdi_type(world, seen.ids[i]));
    if (type == TD_TRANSFORM || type == TD_TRANSFORM3 || type == TD_COLLIDER)
        want(past, tdi_type(world, type == TD_TRANSFORM3 ? TD_WORLD_TRANSFORM3 : TD_WORLD_TRANSFORM));
    return true;
}

bool tdi_past_watch_physics(const td_Past *seen) {
    static const td_Type types[] = {TD_TRANSFORM, TD_WORLD_TRANSFORM, TD_VELOCITY, TD_COLLIDER,
                                    TD_OUTLINE,   TD_TILES,           TD_BODY,     TD_JOINT};
    td_Past *past = (td_Past *)seen;
    const tdi_PhysicsTypes *hidden = &past->latest_world.foundation->physics;
    bool held = past->held[hidden->contacts->id];
    for (int i = 0; i < TD_COUNT(types); i++)
        want(past, tdi_type(&past->latest_world, types[i]));
    want(past, hidden->contacts);
    want(past, hidden->sleepers);
    return held && past->latest->whole;
}

static bool gather_events(td_Past *past) {
    const Sim *sim = past->sim;
    for (const EventLog *log = sim->events.logs; log && log < sim->events.logs + sim->events.count; log++)
        for (int i = 0; i < log->values.count; i++)
            if (!tdi_events_append(past->allocator, sim->store.schema, &past->pending, log->type,
                                   ((uint64_t *)log->ticks.items)[i],
                                   tdi_at(log->values.items, i, log->type->size)))
                return false;
    return true;
}

bool tdi_past_add_event(td_Past *past, const TypeInfo *event, const void *value) {
    return tdi_events_append(past->allocator, past->sim->store.schema, &past->pending, event,
                             tdi_clock(&past->sim->world)->tick, value);
}

bool td_past_note_tick(td_Past *past, int ticks_to_come) {
    return TDI_GIVEN(past) && tdi_check_owner(&past->sim->world, __func__) && gather_events(past) &&
           (ticks_to_come != 1 || capture(past, past->spare));
}

static void take_up_watches(td_Past *past) {
    forget_moments(past);
    memcpy(past->held, past->wanted, sizeof past->held);
    for (td_Type id = 1; id < TD_MAX_TYPES; id++)
        past->access[id] = past->held[id] ? past->sim->all_access[id] & (ACCESS_GET | ACCESS_SINGLETON) : 0;
    past->watches_changed = false;
}

static bool is_at(const td_Past *past, const Moment *moment, uint64_t tick) {
    return moment->whole && moment->tick == tick && moment->restores == past->sim->restores;
}

static void exchange(Moment **a, Moment **b) {
    Moment *kept = *a;
    *a = *b;
    *b = kept;
}

static void expose(td_Past *past, td_World *world, Moment *moment, const EventLogs *events, NearCache *near,
                   ProbeCache *probes) {
    near->version++;
    probes->publications++;
    *world = (td_World){&moment->store,
                        moment->whole ? past->access : tdi_no_access,
                        moment->whole ? MODE_PAST : MODE_LOST,
                        past->sim->world.foundation,
                        NULL,
                        events,
                        .near = near,
                        .probes = probes};
}

static bool publish_debug_shapes(td_Past *past) {
    const Remarks *remarks = &past->sim->remarks;
    if (past->debug_version != remarks->shown_version && !tdi_debug_copy(&past->debug, &remarks->shown))
        return false;
    past->debug_version = remarks->shown_version;
    return true;
}

// So that a game in which nothing draws itself does not pay for a copy of its transforms.
static bool needs_poses_to_draw(const td_Past *past) {
    static const td_Type drawn[] = {TD_SHAPE, TD_SPRITE, TD_TILE_MAP};
    for (int i = 0; i < TD_COUNT(drawn) && !past->wanted[TD_TRANSFORM]; i++)
        if (past->wanted[drawn[i]] && td_query_count(&past->sim->world, &(td_Query){{td_with(drawn[i])}}) > 0)
            return true;
    return false;
}

bool td_past_publish(td_Past *past) {
    if (!TDI_GIVEN(past) || !tdi_check_owner(&past->sim->world, __func__))
        return false;
    if (needs_poses_to_draw(past))
        td_past_watch(past, TD_TRANSFORM);
    if (past->watches_changed)
        take_up_watches(past);
    uint64_t now = tdi_clock(&past->sim->world)->tick;
    bool copied = true;
    if (is_at(past, past->latest, now - 1))
        exchange(&past->latest, &past->previous);
    else if (is_at(past, past->spare, now - 1))
        exchange(&past->spare, &past->previous);
    else if (!is_at(past, past->latest, now) || !past->previous->whole)
        copied = capture(past, past->previous);
    copied = capture(past, past->latest) && copied;

    EventLogs ended = past->published;
    past->published = past->pending;
    past->pending = ended;
    tdi_events_clear(&past->pending);
    expose(past, &past->latest_world, past->latest, &past->published, &past->latest_near,
           &past->latest_probes);
    expose(past, &past->previous_world, past->previous, &past->none, &past->previous_near,
           &past->previous_probes);
    past->latest_world.debug = &past->debug;
    copied &= tdi_removals_publish(&past->sim->store, past);
    return publish_debug_shapes(past) && copied;
}

const td_World *td_past_latest(const td_Past *past) {
    return TDI_GIVEN(past) ? &past->latest_world : NULL;
}

const td_World *td_past_previous(const td_Past *past) {
    return TDI_GIVEN(past) ? &past->previous_world : NULL;
}

uint64_t td_past_restores(const td_Past *past) {
    return TDI_GIVEN(past) ? past->latest->restores : 0;
}

bool td_past_watch_removals(td_Past *past, td_Type component) {
    if (!TDI_GIVEN(past) || !tdi_check_owner(&past->sim->world, __func__))
        return false;
    const TypeInfo *type = tdi_check_role(&past->sim->world, __func__, component, ROLE_COMPONENT);
    return type && tdi_removals_add(&past->sim->store, past, past->allocator, type);
}

td_Removals td_past_removals(const td_Past *past, td_Type component) {
    const TypeInfo *type =
        TDI_GIVEN(past) ? tdi_check_role(&past->latest_world, __func__, component, ROLE_COMPONENT) : NULL;
    const RemovalLog *log = type ? tdi_removals_find(&past->sim->store, past, component) : NULL;
    if (log)
        return (td_Removals){log->published.values.count, log->published.entities.items,
                             log->published.values.items};
    if (type)
        td_error_set("%s: the past does not keep removals of %s; call td_past_watch_removals()", __func__,
                     type->name);
    return (td_Removals){0};
}

static bool check_blend(const td_Past *past, const char *function, td_Type local, int count, float alpha) {
    if (count < 0)
        return td_error_set("%s: the count is %d; expected 0 or more", function, count);
    if (!(alpha >= 0 && alpha <= 1))
        return td_error_set("%s: alpha is %s; expected 0 to 1", function, TDI_F32_TEXT(alpha));
    if (!tdi_check_readable(&past->latest_world, function) ||
        !tdi_check_readable(&past->previous_world, function))
        return false;
    return past->access[local] ||
           tdi_refuse_access(&past->latest_world, tdi_type(&past->latest_world, local), false, 0);
}

static inline const void *pose_in(const Store *store, td_Entity entity, td_Type local, td_Type lifted) {
    Slot slot = tdi_store_slot(store, entity);
    const Table *table = tdi_store_table_of(store, slot);
    td_Type type = table->related && tdi_table_place(table, lifted) ? lifted : local;
    return tdi_column_at(tdi_table_column(table, type), tdi_slot_row(slot));
}

// Gives both ends of an entity's move. They are the same where it is not to be seen on the way.
static inline const void *ends_of(const td_Past *past, td_Entity entity, td_Type local, td_Type lifted,
                                  bool any_jumps, const void **start) {
    const void *end = pose_in(&past->latest->store, entity, local, lifted);
    *start = pose_in(&past->previous->store, entity, local, lifted);
    if (!end)
        *start = end = tdi_type(&past->latest_world, local)->initial;
    else if (!*start || (any_jumps && tdi_teleported(&past->latest_world, entity)))
        *start = end;
    return end;
}

static bool has_jumps(const td_Past *past) {
    return ((const td_Map *)tdi_store_singleton(&past->latest->store,
                                                past->latest_world.foundation->teleports))
        ->count;
}

bool td_past_blend(const td_Past *past, const td_Entity *entities, int count, float alpha,
                   td_Transform *out) {
    if (!TDI_GIVEN(past) || (count && !(TDI_GIVEN(entities) && TDI_GIVEN(out))) ||
        !check_blend(past, __func__, TD_TRANSFORM, count, alpha))
        return false;
    bool any_jumps = has_jumps(past);
    for (int i = 0; i < count; i++) {
        const void *start;
        const td_Transform *b = ends_of(past, entities[i], TD_TRANSFORM, TD_WORLD_TRANSFORM, any_jumps,
                                        &start),
                           *a = start;
        out[i] = (td_Transform){td_vec2_lerp(a->position, b->position, alpha),
                                a->angle == b->angle ? b->angle : td_lerp_angle(a->angle, b->angle, alpha),
                                td_vec2_lerp(a->scale, b->scale, alpha)};
    }
    return true;
}

bool td_past_blend3(const td_Past *past, const td_Entity *entities, int count, float alpha,
                    td_Transform3 *out) {
    if (!TDI_GIVEN(past) || (count && !(TDI_GIVEN(entities) && TDI_GIVEN(out))) ||
        !check_blend(past, __func__, TD_TRANSFORM3, count, alpha))
        return false;
    bool any_jumps = has_jumps(past);
    for (int i = 0; i < count; i++) {
        const void *start;
        const td_Transform3 *b = ends_of(past, entities[i], TD_TRANSFORM3, TD_WORLD_TRANSFORM3, any_jumps,
                                         &start),
                            *a = start;
        out[i] = (td_Transform3){td_vec3_lerp(a->position, b->position, alpha),
                                 a == b ? b->rotation : td_quat_nlerp(a->rotation, b->rotation, alpha),
                                 td_vec3_lerp(a->scale, b->scale, alpha)};
    }
    return true;
}
