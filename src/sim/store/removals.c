#include "sim/store/removals.h"

void tdi_removals_note(const Store *store, const Table *from, const Table *to, size_t row) {
    for (RemovalLog *log = store->removals; log; log = log->next) {
        td_Type id = log->type->id;
        if (!tdi_table_place(from, id) || (to && tdi_table_place(to, id)))
            continue;
        RemovedRows *rows = &log->pending;
        if (!tdi_sequence_push(log->allocator, store->schema->types[TD_ENTITY], &rows->entities,
                               &from->entities[row]) ||
            !tdi_sequence_push(log->allocator, log->type, &rows->values,
                               tdi_column_at(tdi_table_column(from, id), row))) {
            rows->entities.count = rows->values.count;
            log->incomplete = true;
        }
    }
}

static void keep_first(const RemovalLog *log, RemovedRows *rows, int count) {
    tdi_sequence_remove(log->type, &rows->values, count, rows->values.count - count);
    rows->entities.count = count;
}

void tdi_removals_begin_step(const Store *store) {
    for (RemovalLog *log = store->removals; log; log = log->next)
        log->before_step = log->pending.values.count;
}

void tdi_removals_undo_step(const Store *store) {
    for (RemovalLog *log = store->removals; log; log = log->next)
        keep_first(log, &log->pending, log->before_step);
}

void tdi_removals_drop_pending(const Store *store) {
    for (RemovalLog *log = store->removals; log; log = log->next)
        keep_first(log, &log->pending, 0);
}

RemovalLog *tdi_removals_find(const Store *store, const void *reader, td_Type type) {
    RemovalLog *log = store->removals;
    while (log && (log->reader != reader || log->type->id != type))
        log = log->next;
    return log;
}

bool tdi_removals_add(Store *store, const void *reader, td_Allocator *allocator, const TypeInfo *type) {
    if (tdi_removals_find(store, reader, type->id))
        return true;
    RemovalLog *log = td_allocate(allocator, sizeof *log, _Alignof(RemovalLog));
    if (!log)
        return false;
    *log = (RemovalLog){type, reader, allocator, .next = store->removals};
    store->removals = log;
    store->last_remove.type = 0; // a repeated remove notes nothing
    return true;
}

bool tdi_removals_publish(const Store *store, const void *reader) {
    bool whole = true;
    for (RemovalLog *log = store->removals; log; log = log->next) {
        if (log->reader != reader)
            continue;
        RemovedRows ended = log->published;
        log->published = log->pending;
        log->pending = ended;
        keep_first(log, &log->pending, 0);
        if (log->incomplete)
            whole = td_error_set("there was no room for all the removed values of %s", log->type->name);
        log->incomplete = false;
    }
    return whole;
}

static void free_rows(const Store *store, const RemovalLog *log, RemovedRows *rows) {
    tdi_sequence_free(store->schema->types[TD_ENTITY], &rows->entities);
    tdi_sequence_free(log->type, &rows->values);
}

void tdi_removals_free(Store *store, const void *reader) {
    for (RemovalLog **link = &store->removals; *link;) {
        RemovalLog *log = *link;
        if (log->reader != reader) {
            link = &log->next;
            continue;
        }
        *link = log->next;
        free_rows(store, log, &log->pending);
        free_rows(store, log, &log->published);
        td_release(log->allocator, log, sizeof *log, _Alignof(RemovalLog));
    }
}
