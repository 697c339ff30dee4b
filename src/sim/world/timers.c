// Messages that wait for their time, in a binary heap for each type and clock.
#include "sim/world/sim.h"

typedef struct Heap {
    const TypeInfo *element;
    Sequence *list;
} Heap;

static Heap heap_mut(Sim *sim, const TypeInfo *type, TimerClock clock) {
    Mailbox *mailbox = tdi_store_singleton_mut(&sim->store, type->mailbox);
    return (Heap){tdi_timer_type(type), &mailbox->timers[clock]};
}

static Timer *timer_at(Heap heap, int index) {
    return tdi_at(heap.list->items, index, heap.element->size);
}

static bool sooner(Heap heap, int a, int b) {
    const Timer *x = timer_at(heap, a), *y = timer_at(heap, b);
    return x->due != y->due ? x->due < y->due : x->order < y->order;
}

static void exchange(Heap heap, int a, int b) {
    char *x = (char *)timer_at(heap, a), *y = (char *)timer_at(heap, b);
    for (size_t at = 0; a != b && at < heap.element->size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, x + at, sizeof word);
        memcpy(x + at, y + at, sizeof word);
        memcpy(y + at, &word, sizeof word);
    }
}

static void sift_down(Heap heap, int index) {
    for (int child; (child = 2 * index + 1) < heap.list->count; index = child) {
        child += child + 1 < heap.list->count && sooner(heap, child + 1, child);
        if (!sooner(heap, child, index))
            return;
        exchange(heap, child, index);
    }
}

// Leaves the order to be mended.
static void drop(Heap heap, int index) {
    exchange(heap, index, heap.list->count - 1);
    tdi_sequence_remove(heap.element, heap.list, heap.list->count - 1, 1);
}

bool tdi_timer_start(Sim *sim, const TypeInfo *type, TimerClock clock, Timer timer, const void *value) {
    Heap heap = heap_mut(sim, type, clock);
    Timer *added = tdi_sequence_push(sim->store.collections, heap.element, heap.list, NULL);
    if (!added)
        return false;
    if (value && !tdi_value_assign(sim->store.collections, type, added + 1, value)) {
        drop(heap, heap.list->count - 1);
        return false;
    }
    Clock *state = tdi_store_singleton_mut(&sim->store, sim->world.foundation->clock);
    *added = timer;
    added->order = state->next_timer++;
    for (int index = heap.list->count - 1; index && sooner(heap, index, (index - 1) / 2);
         index = (index - 1) / 2)
        exchange(heap, index, (index - 1) / 2);
    sim->mail.tasks_stale |= type->role == ROLE_TASK;
    return true;
}

static void cancel_in(Heap heap, td_Entity target) {
    int count = heap.list->count;
    for (int i = count; i-- > 0;)
        if (timer_at(heap, i)->target == target && timer_at(heap, i)->period != PERIOD_OF_TWEEN)
            drop(heap, i);
    for (int i = heap.list->count < count ? heap.list->count / 2 : 0; i-- > 0;)
        sift_down(heap, i);
}

void tdi_timer_cancel(Sim *sim, const TypeInfo *message, td_Entity target) {
    for (const Channel *channel = sim->mail.channels; channel < sim->mail.channels + sim->mail.channel_count;
         channel++) {
        if (channel->type->id != message->id && channel->reply != message)
            continue;
        cancel_in(heap_mut(sim, channel->type, TIMER_GAME_TIME), target);
        cancel_in(heap_mut(sim, channel->type, TIMER_TICKS), target);
        sim->mail.tasks_stale |= channel->reply != NULL;
    }
}

static bool deliver(Sim *sim, const Channel *channel, const Timer *timer) {
    if (channel->reply)
        return tdi_task_deliver(sim, channel, timer);
    const char *source = timer->period == PERIOD_OF_TWEEN ? "a tween" : "a timer";
    return tdi_bus_note(sim, &(Passage){channel->type, timer + 1, timer->target, source}) &&
           tdi_mail_post(sim, channel->type, timer->target, -1, timer + 1);
}

static bool fire(Sim *sim, const Channel *channel, TimerClock clock, uint64_t now) {
    const Sequence *timers = &tdi_mailbox(&sim->store, channel->type)->timers[clock];
    while (timers->count && ((const Timer *)timers->items)->due <= now) {
        Heap heap = heap_mut(sim, channel->type, clock);
        Timer *timer = timer_at(heap, 0);
        bool of_tween = timer->period == PERIOD_OF_TWEEN;
        bool wanted = of_tween ? tdi_tween_arrived(sim, timer->order)
                               : !timer->target || tdi_store_alive(&sim->store, timer->target);
        if (wanted && !deliver(sim, channel, timer))
            return false;
        sim->mail.tasks_stale |= !wanted && channel->reply;
        if (wanted && timer->period && !of_tween && now < UINT64_MAX)
            timer->due = timer->due + timer->period > now ? timer->due + timer->period : now + 1;
        else
            drop(heap, 0);
        sift_down(heap, 0);
    }
    return true;
}

bool tdi_timers_fire(Sim *sim) {
    const Clock *clock = tdi_clock(&sim->world);
    for (const Channel *channel = sim->mail.channels; channel < sim->mail.channels + sim->mail.channel_count;
         channel++)
        if (!fire(sim, channel, TIMER_GAME_TIME, clock->game_time) ||
            !fire(sim, channel, TIMER_TICKS, clock->tick))
            return false;
    return true;
}
