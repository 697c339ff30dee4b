// Messages on their way, timers and background requests. Each type's are in a hidden singleton, so they are
// copied, hashed, saved and migrated like any other state.
#pragma once

#include "sim/world/world.h"
#include "tandem/containers.h"

// Both are followed by the message's value.
typedef struct Letter {
    td_Entity target;
    int64_t player;
} Letter;

typedef struct Timer {
    uint64_t due, order;
    uint64_t period; // 0 for once, or PERIOD_OF_TWEEN
    td_Entity target;
} Timer;

// How many of the letters a handler has already seen, where that is any.
typedef struct Cursor {
    td_StringId handler;
    int64_t seen;
} Cursor;

typedef enum TimerClock {
    TIMER_GAME_TIME,
    TIMER_TICKS,
} TimerClock;

typedef struct Mailbox {
    Sequence letters, cursors;
    Sequence timers[2]; // by TimerClock; each a binary heap by due time, then order
} Mailbox;

// A type that has a mailbox.
typedef struct Channel {
    const TypeInfo *type;
    const TypeInfo *reply; // for a task
    td_TaskFunction *run;
    void *user;
} Channel;

typedef struct Mail {
    Channel *channels; // by name
    int channel_count, channel_capacity;
    td_HashMap tasks; // work under way, by its timer's order
    Task *abandoned;  // under way, but no longer wanted
    bool tasks_stale; // requests have come or gone
} Mail;

static inline const TypeInfo *tdi_letter_type(const TypeInfo *message) {
    return message->mailbox->fields[0].type->element;
}

static inline const TypeInfo *tdi_timer_type(const TypeInfo *message) {
    return message->mailbox->fields[2].type->element;
}

static inline const Mailbox *tdi_mailbox(const Store *store, const TypeInfo *message) {
    return tdi_store_singleton(store, message->mailbox);
}

// Gives a new message, command or task its mailbox. Returns its channel, which moves with the next one.
Channel *tdi_mail_declare(Sim *sim, TypeInfo *type);

bool tdi_mail_post(Sim *sim, const TypeInfo *type, td_Entity target, int player, const void *value);

// Tells each handler where it left off.
void tdi_mail_begin_tick(Sim *sim);

// Drops what every handler has seen, and stores where the others left off.
bool tdi_mail_end_tick(Sim *sim);

bool tdi_timer_start(Sim *sim, const TypeInfo *type, TimerClock clock, Timer timer, const void *value);
void tdi_timer_cancel(Sim *sim, const TypeInfo *message, td_Entity target);

// Posts all that has fallen due.
bool tdi_timers_fire(Sim *sim);

// Starts work for the requests in the world, if they have changed, and abandons the rest.
void tdi_tasks_sync(Sim *sim);

// Posts the reply to a request that is due, waiting for it or working it out as need be.
bool tdi_task_deliver(Sim *sim, const Channel *channel, const Timer *timer);

// Waits for all work under way, and forgets it.
void tdi_tasks_stop(Sim *sim);

// Keeps td_error() as the task's failure.
void tdi_task_fail(Task *task);
