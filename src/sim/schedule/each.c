// Running a for-each system. Each table is cut into blocks by its size alone, and threads take whole blocks,
// so the batches and the partial sums of folds are the same however the work is split.
#include "sim/schedule/system.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"

// Enough to keep any number of threads busy; more would only add calls.
#define MAX_DEFAULT_BLOCKS 128

static int rows_per_block(const System *system, const Table *table) {
    int rows = system->def.batch_rows;
    while (system->grows_batches && table->count > rows * MAX_DEFAULT_BLOCKS)
        rows *= 2;
    return rows;
}

int tdi_each_prepare(Run *run, td_Allocator *scratch) {
    System *system = run->system;
    if (!tdi_system_match(system, scratch))
        return -1;
    int rows = 0;
    for (Match *match = system->matches; match && match < system->matches + system->match_count; match++) {
        const Table *table = system->sim->store.tables[match->table];
        match->first_block = run->block_count;
        if (!table->count)
            continue;
        if (system->mode == MODE_EACH && !tdi_system_claim(system, table, scratch))
            return -1;
        match->block_rows = rows_per_block(system, table);
        match->block_count = (table->count - 1) / match->block_rows + 1;
        run->block_count += match->block_count;
        rows += table->count;
    }
    return rows;
}

static bool is_due(const Call *call, const Run *run, const Match *match, const Table *table, int row) {
    const System *system = call->system;
    return (system->def.every == 1 ||
            tdi_handle_index(table->entities[row]) % (uint32_t)system->def.every == run->phase) &&
           !(match->doomed && match->doomed[row]) &&
           (!system->observes || tdi_row_changed(&call->world, system->def.each, system->term_count,
                                                 system->observer_bits, table, row));
}

// After the call, so that a system's own writes do not bring it back.
static void clear_marks(const Call *call, const Table *table, int first, int end) {
    const System *system = call->system;
    for (int i = 0; i < system->term_count; i++) {
        if (!system->observer_bits[i] || !tdi_table_place(table, system->def.each[i].type))
            continue;
        const TypeInfo *type = tdi_type(&call->world, system->def.each[i].type);
        if (system->mode == MODE_ALONE)
            tdi_column_touch(call->world.store, tdi_table_column(table, type->marks->id));
        for (int row = first; row < end; row++)
            atomic_fetch_and_explicit(tdi_table_marks(table, type) + row, ~system->observer_bits[i],
                                      memory_order_relaxed);
    }
}

static void call_due_rows(Call *call, const Run *run, const Match *match, const Table *table, int row,
                          int end) {
    const System *system = call->system;
    for (; row < end; row++) {
        int first = row;
        while (row < end && is_due(call, run, match, table, row))
            row++;
        if (row == first)
            continue;
        tdi_call_rows(call, table, first, row - first);
        if (system->observes)
            clear_marks(call, table, first, row);
    }
}

// Whole blocks of one table, of which every row is due. From one to the next the batch only moves along.
// `stamp` is for a table that tdi_system_claim() has not seen.
static inline __attribute__((always_inline)) void call_all_rows(Call *call, const Table *table, int row,
                                                                int end, int rows, bool stamp) {
    const System *system = call->system;
    const Tick *tick = &system->sim->tick;
    td_Batch *batch = &call->batch;
    int term_count = system->term_count;
    size_t strides[TD_MAX_TERMS];
    for (int i = 0; i < term_count; i++) {
        Column *column = tdi_table_column(table, system->def.each[i].type);
        if (stamp && column->type && system->def.each[i].access == TD_WRITE)
            tdi_column_touch(call->world.store, column);
        batch->source.columns[i] = tdi_column_at(column, row);
        strides[i] = (size_t)rows * column->size;
    }
    batch->entities = table->entities + row;
    for (int left = end - row;; left -= rows) {
        batch->count = left < rows ? left : rows;
        system->def.run(&call->world, batch);
        if (left <= rows || tdi_tick_failed(tick))
            return;
        batch->entities += rows;
        for (int i = 0; i < term_count; i++)
            if (strides[i])
                batch->source.columns[i] = (char *)batch->source.columns[i] + strides[i];
    }
}

int tdi_each_run_blocks(Call *call, const Run *run, int block, int most, int *match_hint) {
    const System *system = call->system;
    while (*match_hint + 1 < system->match_count && system->matches[*match_hint + 1].first_block <= block)
        ++*match_hint;
    const Match *match = &system->matches[*match_hint];
    const Table *table = call->world.store->tables[match->table];
    bool plain = system->def.every == 1 && !system->observes && !system->writes_tracked && !match->doomed;
    int first = block - match->first_block, count = plain ? match->block_count - first : 1;
    count = count < most ? count : most;
    int row = first * match->block_rows;
    int end = first + count == match->block_count ? table->count : row + count * match->block_rows;
    if (TD_LIKELY(plain))
        call_all_rows(call, table, row, end, match->block_rows, false);
    else
        call_due_rows(call, run, match, table, row, end);
    return count;
}

int tdi_each_run_plain(Call *call) {
    const System *system = call->system;
    int rows = 0;
    for (int i = 0; i < system->match_count && !tdi_tick_failed(&system->sim->tick); i++) {
        const Table *table = call->world.store->tables[system->matches[i].table];
        if (table->count)
            call_all_rows(call, table, 0, table->count, rows_per_block(system, table), true);
        rows += table->count;
    }
    return rows;
}

void tdi_each_run_alone(Call *call, const Run *run) {
    const System *system = call->system;
    const Store *store = call->world.store;
    td_Entity *due = td_allocate(call->queue, (size_t)run->units * sizeof *due, _Alignof(td_Entity));
    if (!due) {
        tdi_escalate(&call->world);
        return;
    }
    int count = 0;
    for (const Match *match = system->matches; match < system->matches + system->match_count; match++) {
        const Table *table = store->tables[match->table];
        for (int row = 0; row < table->count; row++)
            if (is_due(call, run, match, table, row))
                due[count++] = table->entities[row];
    }
    for (int i = 0; i < count && !tdi_tick_failed(&system->sim->tick); i++) {
        if (!tdi_visit_entity(&call->world, &call->batch, system->term_count, due[i], system->def.run) ||
            !system->observes)
            continue;
        Slot slot = tdi_store_slot(store, due[i]);
        clear_marks(call, tdi_store_table_of(store, slot), (int)tdi_slot_row(slot),
                    (int)tdi_slot_row(slot) + 1);
    }
}
