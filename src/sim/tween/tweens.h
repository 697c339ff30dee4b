// Tweens are kept number by number, in a hidden map from entity and path. A path is a hash of names, so it
// means the same after the types have changed.
//
// A tween's message waits as a timer for the tick in which the tween arrives, and is sent only if it does.
#pragma once

#include "sim/schedule/effects.h"
#include "tandem/containers.h"
#include "tandem/tween.h"

// The `period` of a timer that holds a tween's message.
#define PERIOD_OF_TWEEN UINT64_MAX

typedef struct TweenKey {
    td_Entity entity;
    uint64_t path;
} TweenKey;

typedef struct Tween {
    double from, to;
    uint64_t start, span; // in game time; while it is queued, `start` is the delay
    uint64_t message;     // the order of its timer plus 1, or 0; while it is queued, 1 or 0
    uint32_t ease;
    uint32_t under_way; // `from` has been read
} Tween;

// A number within a component or singleton, or a record that may hold some.
typedef struct Place {
    const TypeInfo *owner, *type;
    uint64_t path;
    uint32_t offset;
    Range range;
} Place;

// Caches.
typedef struct Tweens {
    td_HashMap places;  // of numbers, by path
    td_Type types_seen; // those below it are in `places`
    uint64_t *arrived;  // the messages of the tweens that have arrived in this tick, rising
    int arrived_count, arrived_capacity;
} Tweens;

bool tdi_tweens_declare(Sim *sim);

// td_tween() for one of several fields that share a message, which the last of them sets off.
bool tdi_tween_start(td_World *world, const td_TweenDef *def, bool last);

// Applies one of the effects on tweens.
bool tdi_tween_apply(Sim *sim, const Effect *effect);

// Moves all tweens on, before timers fire.
bool tdi_tweens_advance(Sim *sim);

// Whether the tween that a due timer belongs to has arrived.
bool tdi_tween_arrived(const Sim *sim, uint64_t timer_order);

// Whether a tween is moving any number within a place, or with a null owner within the entity.
bool tdi_tweens_any(const td_World *world, td_Entity entity, const Place *place);

static inline const TypeInfo *tdi_tween_map_type(const Foundation *foundation) {
    return foundation->tweens->fields[0].type;
}

Place tdi_place_of(const TypeInfo *owner);
Place tdi_place_within(const Place *record, const Field *field);

// Visits the numbers within a place until `visit` returns false. Returns whether it never did.
typedef bool PlaceVisitor(const Place *number, void *user);
bool tdi_place_visit(const Place *place, PlaceVisitor *visit, void *user);
