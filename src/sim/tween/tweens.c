// The tweens in the world: landing new ones, and moving them on.
#include "sim/tween/tweens.h"

#include "base/profile/zone.h"
#include "sim/world/sim.h"

#include <math.h>

static const TypeInfo *hidden_record(Schema *schema, const char *name, const td_Field *fields) {
    return tdi_schema_add_record(schema, &(td_TypeDef){name, 0, fields}, ROLE_VALUE, true);
}

bool tdi_tweens_declare(Sim *sim) {
    static const td_Field key_fields[] = {
        TD_FIELD(TweenKey, entity, TD_ENTITY), TD_FIELD(TweenKey, path, TD_U64), {0}};
    static const td_Field tween_fields[] = {
        TD_FIELD(Tween, from, TD_F64),      TD_FIELD(Tween, to, TD_F64),
        TD_FIELD(Tween, start, TD_U64),     TD_FIELD(Tween, span, TD_U64),
        TD_FIELD(Tween, message, TD_U64),   TD_FIELD(Tween, ease, TD_U32),
        TD_FIELD(Tween, under_way, TD_U32), {0},
    };
    Foundation *foundation = sim->world.foundation;
    Schema *schema = &foundation->schema;
    const TypeInfo *key = hidden_record(schema, "td.tween_key", key_fields);
    const TypeInfo *tween = key ? hidden_record(schema, "td.tween", tween_fields) : NULL;
    const TypeInfo *map = tween ? tdi_schema_add_container(schema, KIND_MAP, key, tween, 0) : NULL;
    if (!map)
        return false;
    sim->tweens.places = td_hash_map(foundation->general, sizeof(uint64_t), sizeof(Place));
    const td_Field fields[] = {{"numbers", .type = map->id}, {0}};
    foundation->tweens = tdi_declare(sim, &(td_TypeDef){"td.tweens", 0, fields}, ROLE_SINGLETON, true);
    return foundation->tweens;
}

static const td_Map *tweens_of(const td_World *world) {
    return tdi_store_singleton(world->store, world->foundation->tweens);
}

static td_Map *tweens_mut(Sim *sim) {
    return tdi_store_singleton_mut(&sim->store, sim->world.foundation->tweens);
}

typedef struct Subject {
    const TypeInfo *map_type;
    td_Map *map;
    td_Entity entity;
} Subject;

static bool visit_subject(const Store *store, const Place *place, PlaceVisitor *visit, Subject *subject) {
    if (!subject->map->count || place->owner)
        return !subject->map->count || tdi_place_visit(place, visit, subject);
    const Table *table = tdi_store_table_of(store, tdi_store_slot(store, subject->entity));
    for (int i = 1; i <= table->column_count; i++) {
        Place component = tdi_place_of(table->columns[i].type);
        if (!tdi_place_visit(&component, visit, subject))
            return false;
    }
    return true;
}

static bool is_at_rest(const Place *number, void *user) {
    const Subject *subject = user;
    return !tdi_map_get(subject->map_type, subject->map, &(TweenKey){subject->entity, number->path});
}

bool tdi_tweens_any(const td_World *world, td_Entity entity, const Place *place) {
    Subject subject = {tdi_tween_map_type(world->foundation), (td_Map *)tweens_of(world), entity};
    return !visit_subject(world->store, place, is_at_rest, &subject);
}

static bool stop(const Place *number, void *user) {
    const Subject *subject = user;
    tdi_map_remove(subject->map_type, subject->map, &(TweenKey){subject->entity, number->path});
    return true;
}

// A new tween goes to the end of the map, so that messages rise along it.
static bool put(Sim *sim, const Effect *effect) {
    const TypeInfo *map_type = tdi_tween_map_type(sim->world.foundation);
    const Clock *clock = tdi_clock(&sim->world);
    TweenKey key = {effect->entity, effect->amount};
    Tween tween = *(const Tween *)effect->value;
    tween.start += clock->game_time;
    tween.message = tween.message ? clock->next_timer + 1 : 0;
    tdi_map_remove(map_type, tweens_mut(sim), &key);
    return tdi_map_put(sim->store.collections, map_type, tweens_mut(sim), &key, &tween);
}

bool tdi_tween_apply(Sim *sim, const Effect *effect) {
    if (effect->entity && !tdi_store_alive(&sim->store, effect->entity))
        return true;
    if (effect->kind == EFFECT_TWEEN)
        return put(sim, effect);
    if (effect->kind == EFFECT_TWEEN_MESSAGE) {
        Timer timer = {tdi_clock(&sim->world)->game_time + effect->amount, 0, PERIOD_OF_TWEEN,
                       effect->entity};
        return tdi_timer_start(sim, effect->type, TIMER_GAME_TIME, timer, effect->value);
    }
    Subject subject = {tdi_tween_map_type(sim->world.foundation), tweens_mut(sim), effect->entity};
    if (effect->amount)
        return stop(&(Place){.path = effect->amount}, &subject);
    return visit_subject(&sim->store, &(Place){0}, stop, &subject);
}

static bool note_place(const Place *number, void *places) {
    return td_hash_map_put(places, &number->path, number);
}

static bool note_new_types(Sim *sim) {
    const Schema *schema = sim->store.schema;
    for (Tweens *tweens = &sim->tweens; tweens->types_seen < schema->end; tweens->types_seen++) {
        const TypeInfo *type = schema->types[tweens->types_seen];
        if (!type || type->hidden || type->managed ||
            (type->role != ROLE_COMPONENT && type->role != ROLE_SINGLETON))
            continue;
        Place whole = tdi_place_of(type);
        if (!tdi_place_visit(&whole, note_place, &tweens->places))
            return false;
    }
    return true;
}

// Null if the number is gone. Writing counts as a change.
static void *number_at(const Store *store, td_Entity entity, const Place *place, bool writing) {
    const TypeInfo *owner = place->owner;
    char *value = NULL;
    if (owner->role == ROLE_COMPONENT)
        value =
            writing ? tdi_store_get_mut(store, entity, owner->id) : tdi_store_get(store, entity, owner->id);
    else if (!entity)
        value = tdi_store_singleton_mut(store, owner);
    return value ? value + place->offset : NULL;
}

static void move(Tween *tween, const Place *place, void *number, uint64_t elapsed) {
    if (!tween->under_way)
        tween->from = tdi_number_load(place->type, number);
    tween->under_way = true;
    double value = tween->to;
    if (elapsed < tween->span) {
        double part = td_ease((td_Ease)tween->ease, (double)elapsed / (double)tween->span);
        value = tween->from + (tween->to - tween->from) * part;
    }
    tdi_number_store(place->type, number,
                     tdi_number_limit(place->type, place->range, isfinite(value) ? value : tween->to));
}

static bool note_arrival(Sim *sim, uint64_t message) {
    Tweens *tweens = &sim->tweens;
    if (!tdi_reserve(sim->world.foundation->general, &tweens->arrived, &tweens->arrived_capacity,
                     tweens->arrived_count, tweens->arrived_count + 1, sizeof message))
        return false;
    tweens->arrived[tweens->arrived_count++] = message;
    return true;
}

bool tdi_tweens_advance(Sim *sim) {
    sim->tweens.arrived_count = 0;
    if (!tweens_of(&sim->world)->count)
        return true;
    TDI_ZONE("tweens");
    if (!note_new_types(sim))
        return false;
    const TypeInfo *map_type = tdi_tween_map_type(sim->world.foundation);
    td_Map *map = tweens_mut(sim);
    uint64_t now = tdi_clock(&sim->world)->game_time;
    for (td_MapCursor entry = {0}; tdi_map_next(map_type, map, &entry);) {
        TweenKey key = *(const TweenKey *)entry.key;
        Tween *tween = entry.value;
        const Place *place = td_hash_map_get(&sim->tweens.places, &key.path);
        bool moving = sim->tick.scale && now > tween->start;
        void *number = place ? number_at(&sim->store, key.entity, place, moving) : NULL;
        if (number && moving)
            move(tween, place, number, now - tween->start);
        if (number && !(moving && now - tween->start >= tween->span))
            continue;
        if (number && tween->message && !note_arrival(sim, tween->message))
            return false;
        tdi_map_remove(map_type, map, &key);
    }
    return true;
}

bool tdi_tween_arrived(const Sim *sim, uint64_t timer_order) {
    const Tweens *tweens = &sim->tweens;
    int low = 0, high = tweens->arrived_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (tweens->arrived[middle] <= timer_order)
            low = middle + 1;
        else
            high = middle;
    }
    return low < tweens->arrived_count && tweens->arrived[low] == timer_order + 1;
}
