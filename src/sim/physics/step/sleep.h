// Islands fall asleep, and wake. Waking is asked for at any time before the bodies are final, and is done in
// the order of the islands' numbers, so that no result depends on how the cause was found.
#pragma once

#include "sim/physics/step/roster.h"

#define TDI_TIME_TO_SLEEP 0.5f

struct tdi_Sleep {
    uint64_t stamp;    // of the sleepers as the last step left them; 0 if it is unknown
    bool records_hold; // so they are the same now, and records name the right islands
    bool must_verify;

    TDI_ROOM(atomic_bool) asked; // by island
    TDI_ROOM(uint32_t) queue;    // the islands that have been asked for in this step
    atomic_int queued;
    int woken; // of those

    TDI_ROOM(bool) restless; // by body, then by the root of each awake island
    TDI_ROOM(int32_t) next_body, first_joint, next_joint;
    TDI_ROOM(char) spare; // for closing gaps
};

// For the roster.
bool tdi_sleep_begin(tdi_Step *step, bool joints_changed);
void tdi_sleep_close(tdi_Step *step);
void tdi_sleep_clear(tdi_Step *step);
// A record that was in this island, or none, has lost its pieces.
void tdi_sleep_doubt(tdi_Step *step, uint32_t island, bool supporting);

// Asks for an island, or none, to be woken. For any thread.
void tdi_sleep_disturb_island(const tdi_Step *step, uint32_t island);

// These disturb the sleepers that static colliders have been moved against, and that awake pieces touch.
void tdi_sleep_disturb_by_statics(tdi_Step *step);
void tdi_sleep_disturb_by_awake(tdi_Step *step);

static inline bool tdi_sleep_is_disturbed(const tdi_Step *step) {
    return step->sleep->woken < atomic_load_explicit(&step->sleep->queued, memory_order_relaxed);
}

// Wakes the islands that have been disturbed, and those that have lost a member or a support.
bool tdi_sleep_wake(tdi_Step *step);
// Once no more will wake in this step.
bool tdi_sleep_free_woken(tdi_Step *step);

// Makes an island of a body that starts asleep.
bool tdi_sleep_alone(tdi_Step *step, const tdi_Columns *columns, int row);
// Puts to sleep the awake islands in which no body is restless.
bool tdi_sleep_fall(tdi_Step *step);

static inline const tdi_Sleepers *tdi_sleepers(const tdi_Step *step) {
    return tdi_store_singleton(step->store, step->types->sleepers);
}

// Null for one that is free, out of range or damaged.
const tdi_Island *tdi_island_at(const tdi_Sleepers *sleepers, uint32_t island);

// Lengthens a list of the hidden state by `count` items, which are not initialised, and gives the first.
// `count` is 1 or more.
void *tdi_state_append(const tdi_Step *step, td_List *list, size_t count);
