// Events on their way to the view. They are output, not state.
#include "sim/world/world.h"

bool tdi_events_append(td_Allocator *allocator, const Schema *schema, EventLogs *logs, const TypeInfo *type,
                       uint64_t tick, const void *value) {
    if (!tdi_reserve(allocator, &logs->logs, &logs->capacity, logs->count, type->index + 1, sizeof(EventLog)))
        return false;
    while (logs->count <= type->index)
        logs->logs[logs->count++] = (EventLog){0};
    EventLog *log = &logs->logs[type->index];
    log->type = type;
    if (!tdi_sequence_push(allocator, schema->types[TD_U64], &log->ticks, &tick))
        return false;
    if (tdi_sequence_push(allocator, type, &log->values, value))
        return true;
    log->ticks.count--;
    return false;
}

void tdi_events_clear(EventLogs *logs) {
    for (int i = 0; i < logs->count; i++) {
        EventLog *log = &logs->logs[i];
        tdi_sequence_remove(log->type, &log->values, 0, log->values.count);
        log->ticks.count = 0;
    }
}

void tdi_events_free(td_Allocator *allocator, const Schema *schema, EventLogs *logs) {
    for (int i = 0; i < logs->count; i++) {
        EventLog *log = &logs->logs[i];
        if (log->type) {
            tdi_sequence_free(log->type, &log->values);
            tdi_sequence_free(schema->types[TD_U64], &log->ticks);
        }
    }
    tdi_unreserve(allocator, logs->logs, logs->capacity, sizeof(EventLog));
}

td_Events td_events(const td_World *world, td_Type event) {
    const TypeInfo *type =
        tdi_check_readable(world, __func__) ? tdi_check_role(world, __func__, event, ROLE_EVENT) : NULL;
    if (type && !world->events)
        tdi_refuse(world, "%s: events go to the view, so rules cannot read %s; use a message", __func__,
                   type->name);
    if (!type || !world->events || type->index >= world->events->count)
        return (td_Events){0};
    const EventLog *log = &world->events->logs[type->index];
    return (td_Events){log->values.count, log->values.items, log->ticks.items};
}
