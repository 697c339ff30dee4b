// The tables and rows of a for-each system, and calling it with them.
#include "sim/schedule/system.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"

static bool find_tables(System *system) {
    const Store *store = &system->sim->store;
    td_Allocator *allocator = system->sim->world.foundation->general;
    system->tables_seen = system->match_count = 0;
    if (!tdi_reserve(allocator, &system->match_of, &system->match_of_capacity, 0, store->table_count,
                     sizeof(int)))
        return false;
    memset(system->match_of, -1, store->table_count * sizeof(int));
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        if (!tdi_terms_match(system->def.each, system->term_count, table))
            continue;
        if (!tdi_reserve(allocator, &system->matches, &system->match_capacity, system->match_count,
                         system->match_count + 1, sizeof(Match)))
            return false;
        system->match_of[table->index] = system->match_count;
        system->matches[system->match_count++] = (Match){table->index};
    }
    system->tables_seen = store->table_count;
    return true;
}

static void *allocate_zeroed(td_Allocator *scratch, size_t size) {
    void *block = td_allocate(scratch, size, 8);
    return block ? memset(block, 0, size) : NULL;
}

static bool mark_doomed(System *system, const Effect *doomed, td_Allocator *scratch) {
    const Store *store = &system->sim->store;
    for (; doomed; doomed = doomed->next) {
        Slot slot = tdi_store_slot(store, doomed->entity);
        if (system->match_of[tdi_slot_table(slot)] < 0)
            continue;
        Match *match = &system->matches[system->match_of[tdi_slot_table(slot)]];
        if (!match->doomed)
            match->doomed = allocate_zeroed(scratch, store->tables[match->table]->count);
        if (!match->doomed)
            return false;
        match->doomed[tdi_slot_row(slot)] = true;
    }
    return true;
}

bool tdi_system_match(System *system, td_Allocator *scratch) {
    const Sim *sim = system->sim;
    if (system->tables_seen != sim->store.table_count && !find_tables(system))
        return false;
    for (int i = 0; i < system->match_count; i++)
        system->matches[i].doomed = NULL;
    if (system->copies_before)
        memset(system->before, 0, sizeof system->before);
    if (!atomic_load_explicit(&sim->tick.any_doomed, memory_order_relaxed))
        return true;
    for (int word = 0; word <= system->position / 64; word++)
        for (uint64_t bits = system->awaited.words[word]; bits; bits &= bits - 1) {
            const System *earlier = sim->plan.ordered[word * 64 + __builtin_ctzll(bits)];
            if (earlier->has_output && !mark_doomed(system, earlier->output.first[LIST_DOOMED], scratch))
                return false;
        }
    return true;
}

// Null on failure. The copy's collections are in `scratch` too, so it needs no ending.
static const char *copy_rows(td_Allocator *scratch, const Column *column, int first, int count) {
    char *copy = td_allocate(scratch, (size_t)count * column->size + 1, 64);
    return copy && tdi_values_assign(scratch, column->type, copy, 0, tdi_column_at(column, first), count)
               ? copy
               : NULL;
}

bool tdi_system_claim(System *system, const Table *table, td_Allocator *scratch) {
    const Store *store = &system->sim->store;
    for (int i = 0; i < system->term_count; i++) {
        td_Term term = system->def.each[i];
        Column *column = tdi_table_column(table, term.type);
        if (!column->type || (term.access != TD_WRITE && term.access != TD_CHANGED))
            continue;
        if (column->type->marks)
            tdi_column_touch(store, tdi_table_column(table, column->type->marks->id));
        if (term.access == TD_CHANGED)
            continue;
        tdi_column_touch(store, column);
        if (!(system->access[term.type] & ACCESS_GET_BEFORE))
            continue;
        if (!system->before[i])
            system->before[i] = allocate_zeroed(scratch, store->table_count * sizeof(char *));
        if (!system->before[i])
            return false;
        system->before[i][table->index] = copy_rows(scratch, column, 0, table->count);
        if (!system->before[i][table->index])
            return false;
    }
    return true;
}

const char *tdi_before_copy(const System *system, const Table *table, td_Type type) {
    for (int i = 0; i < system->term_count; i++)
        if (system->def.each[i].type == type && system->before[i])
            return system->before[i][table->index];
    return NULL;
}

static void mark_differences(const Store *store, const Table *table, const Column *column, const char *before,
                             int first, int count) {
    _Atomic uint32_t *marks = tdi_table_marks(table, column->type) + first;
    const char *after = tdi_column_at(column, first);
    if (column->type->dense && memcmp(before, after, (size_t)count * column->size) == 0)
        return;
    for (size_t row = 0; row < (size_t)count; row++)
        if (!tdi_value_equal(column->type, before + row * column->size, after + row * column->size))
            atomic_store_explicit(&marks[row], store->new_marks, memory_order_relaxed);
}

// Changes are found by comparing, so a system that leaves a value as it was does not mark it.
static void call_tracked(Call *call, const Table *table, int first, int count) {
    const System *system = call->system;
    const char *before[TD_MAX_TERMS] = {0};
    for (int i = 0; i < system->term_count; i++) {
        const Column *column = tdi_table_column(table, system->def.each[i].type);
        if (system->def.each[i].access != TD_WRITE || !column->type || !column->type->marks)
            continue;
        before[i] = copy_rows(call->queue, column, first, count);
        if (!before[i])
            tdi_escalate(&call->world);
    }
    system->def.run(&call->world, &call->batch);
    for (int i = 0; i < system->term_count; i++)
        if (before[i])
            mark_differences(call->world.store, table, tdi_table_column(table, system->def.each[i].type),
                             before[i], first, count);
}

void tdi_call_rows(Call *call, const Table *table, int first, int count) {
    const System *system = call->system;
    call->batch.count = count;
    call->batch.entities = table->entities + first;
    for (int i = 0; i < system->term_count; i++)
        call->batch.source.columns[i] =
            tdi_column_at(tdi_table_column(table, system->def.each[i].type), first);
    if (TD_UNLIKELY(system->writes_tracked))
        call_tracked(call, table, first, count);
    else
        system->def.run(&call->world, &call->batch);
}
