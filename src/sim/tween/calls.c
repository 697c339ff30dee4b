// The public calls on tweens. They check all, and then submit one effect for each number.
#include "base/core/check.h"
#include "base/core/text.h"
#include "sim/schedule/system.h"
#include "sim/tween/tweens.h"
#include "sim/world/sim.h"

#include <math.h>

#define MAX_SECONDS 1e9

// A null `path` is the whole type.
static bool find_place(const td_World *world, const char *function, td_Entity entity, td_Type id,
                       const char *path, Place *place) {
    const TypeInfo *type = tdi_type(world, id);
    bool singleton = type && type->role == ROLE_SINGLETON;
    type = tdi_check_role(world, function, id, singleton ? ROLE_SINGLETON : ROLE_COMPONENT);
    if (!type)
        return false;
    *place = tdi_place_of(type);
    if (singleton && entity)
        return tdi_refuse(world, "%s: %s is a singleton, so it takes no entity", function, type->name);
    for (const char *name = path; name;) {
        size_t length = strcspn(name, ".");
        const Field *field = tdi_record_field(place->type, name, length);
        if (!field)
            return tdi_refuse(world, "%s: %s", function, td_error());
        *place = tdi_place_within(place, field);
        name = name[length] ? name + length + 1 : NULL;
    }
    return true;
}

// An effect on a dead entity is dropped; only a caller that sees its effects at once is told.
static bool check_alive(const td_World *world, const char *function, td_Entity entity, const Place *place) {
    if (place->owner && place->owner->role == ROLE_SINGLETON)
        return true;
    return !tdi_is_immediate(world) || tdi_store_alive(world->store, entity) ||
           tdi_report_dead(world, function, entity);
}

static bool submit(td_World *world, const Effect *effect) {
    if (world->mode != MODE_ALONE)
        return tdi_effect_submit(world, effect);
    return tdi_call_check_thread(world) &&
           (effect->kind < EFFECT_SEND || tdi_count_post(world, effect->type)) &&
           (tdi_tween_apply(world->sim, effect) || tdi_escalate(world));
}

typedef struct Request {
    td_World *world;
    const td_TweenDef *def;
    Tween tween;
    int part;
} Request;

static bool check_target(const Place *number, void *user) {
    Request *request = user;
    double to = request->def->to[request->part++];
    double least = tdi_number_limit(number->type, number->range, -INFINITY);
    double most = tdi_number_limit(number->type, number->range, INFINITY);
    bool whole = number->type->kind != KIND_FLOAT, narrow = !whole && number->type->size == sizeof(float);
    bool within = narrow ? (float)to >= (float)least && (float)to <= (float)most : to >= least && to <= most;
    if (within && (!whole || to == floor(to)))
        return true;
    td_error_set("td_tween: the target for %s.%s is %s", number->owner->name, request->def->field,
                 TDI_F64_TEXT(to));
    if (!whole && !number->range.limited)
        return tdi_refuse(request->world, "%s; expected a finite %s", td_error(), number->type->name);
    if (!whole && isinf(number->range.most))
        return tdi_refuse(request->world, "%s; expected %s or more", td_error(), TDI_F64_TEXT(least));
    if (!whole && isinf(number->range.least))
        return tdi_refuse(request->world, "%s; expected %s or less", td_error(), TDI_F64_TEXT(most));
    return tdi_refuse(request->world, "%s; expected %s%s to %s", td_error(), whole ? "a whole number, " : "",
                      TDI_F64_TEXT(least), TDI_F64_TEXT(most));
}

static bool submit_number(const Place *number, void *user) {
    Request *request = user;
    request->tween.to = request->def->to[request->part++];
    const TypeInfo *type = tdi_tween_map_type(request->world->foundation)->element;
    return submit(request->world,
                  &(Effect){EFFECT_TWEEN, request->def->entity, type, &request->tween, number->path});
}

static bool to_game_time(const td_World *world, const char *name, double seconds, uint64_t *span) {
    if (!(seconds >= 0 && seconds <= MAX_SECONDS))
        return tdi_refuse(world, "td_tween: the %s is %s seconds; expected 0 to 1e9", name,
                          TDI_F64_TEXT(seconds));
    *span = (uint64_t)round(seconds * world->foundation->tick_rate * CLOCK_UNIT);
    return true;
}

static bool check_field(const td_World *world, const td_TweenDef *def, const Place *place) {
    td_Type id = place->type->id;
    if (place->owner->managed) {
        tdi_refuse_access(world, place->owner, true, 0);
        return false;
    }
    if (!def->field)
        return tdi_refuse(world, "td_tween: the field of %s is null", place->owner->name);
    if (!tdi_kind_is_number(place->type->kind) && !(id >= TD_VEC2 && id <= TD_VEC4) && id != TD_COLOUR)
        return tdi_refuse(world, "td_tween: %s.%s is of the type %s; expected a number, vector or colour",
                          place->owner->name, def->field, place->type->name);
    return (unsigned)def->ease <= TD_EASE_IN_OUT_BOUNCE ||
           tdi_refuse(world, "td_tween: the easing is %d; expected a td_Ease, 0 to %d", def->ease,
                      TD_EASE_IN_OUT_BOUNCE);
}

static bool check_subject(const td_World *world, td_Entity entity, const Place *place) {
    if (!check_alive(world, "td_tween", entity, place))
        return false;
    if (!entity || !tdi_is_immediate(world) || tdi_store_get(world->store, entity, place->owner->id))
        return true;
    return tdi_refuse(world, "td_tween: entity %s has no %s", HANDLE_TEXT(entity), place->owner->name);
}

bool tdi_tween_start(td_World *world, const td_TweenDef *def, bool last) {
    const char *function = "td_tween";
    if (!tdi_check_active(world, function))
        return false;
    if (!def)
        return tdi_refuse(world, "%s: def is null", function);
    Place place;
    Request request = {world, def, {.message = def->done != 0, .ease = def->ease}};
    Tween *tween = &request.tween;
    if (!find_place(world, function, def->entity, def->type, def->field, &place) ||
        !check_field(world, def, &place) || !to_game_time(world, "time", def->seconds, &tween->span) ||
        !to_game_time(world, "delay", def->delay, &tween->start) ||
        !tdi_place_visit(&place, check_target, &request))
        return false;
    const TypeInfo *done = def->done ? tdi_check_role(world, function, def->done, ROLE_MESSAGE) : NULL;
    if ((def->done && !(done && tdi_check_value(world, done, def->done_value))) ||
        !check_subject(world, def->entity, &place))
        return false;
    if (!def->entity && place.owner->role == ROLE_COMPONENT)
        return true; // queued for nobody, as for a dead entity
    tween->span += !tween->span;
    request.part = 0;
    return tdi_place_visit(&place, submit_number, &request) &&
           (!done || !last ||
            submit(world, &(Effect){EFFECT_TWEEN_MESSAGE, def->entity, done, (void *)def->done_value,
                                    tween->start + tween->span}));
}

bool td_tween(td_World *world, const td_TweenDef *def) {
    return tdi_tween_start(world, def, true);
}

// With `id` 0 the place has no owner, and stands for the whole entity.
static bool find_any_place(const td_World *world, const char *function, td_Entity entity, td_Type id,
                           const char *path, Place *place) {
    *place = (Place){0};
    if (id)
        return find_place(world, function, entity, id, path, place);
    return !path || tdi_refuse(world, "%s: the field '%s' comes with no type", function, path);
}

typedef struct Cancellation {
    td_World *world;
    td_Entity entity;
} Cancellation;

static bool submit_stop(const Place *place, void *user) {
    const Cancellation *cancellation = user;
    return submit(cancellation->world,
                  &(Effect){EFFECT_TWEEN_STOP, cancellation->entity, .amount = place->path});
}

bool td_tween_cancel(td_World *world, td_Entity entity, td_Type type, const char *field) {
    Place place;
    if (!tdi_check_active(world, __func__) || !find_any_place(world, __func__, entity, type, field, &place) ||
        !check_alive(world, __func__, entity, &place))
        return false;
    Cancellation cancellation = {world, entity};
    return place.owner ? tdi_place_visit(&place, submit_stop, &cancellation)
                       : submit_stop(&place, &cancellation);
}

bool td_tweening(const td_World *world, td_Entity entity, td_Type type, const char *field) {
    Place place;
    if (!tdi_check_readable(world, __func__) || !(world->call || tdi_check_active(world, __func__)) ||
        !find_any_place(world, __func__, entity, type, field, &place))
        return false;
    bool gone = type && place.owner->role == ROLE_COMPONENT && !tdi_store_get(world->store, entity, type);
    return !gone && tdi_tweens_any(world, entity, &place);
}
