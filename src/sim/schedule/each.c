// Running a for-each system. Each table is cut into blocks of `batch_rows`, and threads take whole blocks,
// so the batches and the partial sums of folds are the same however the work is split.
#include "sim/schedule/system.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"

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
        run->block_count += (table->count + system->def.batch_rows - 1) / system->def.batch_rows;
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

void tdi_each_run_block(Call *call, const Run *run, int block, int *match_hint) {
    const System *system = call->system;
    while (*match_hint + 1 < system->match_count && system->matches[*match_hint + 1].first_block <= block)
        ++*match_hint;
    const Match *match = &system->matches[*match_hint];
    const Table *table = call->world.store->tables[match->table];
    int row = (block - match->first_block) * system->def.batch_rows;
    int end = table->count - row < system->def.batch_rows ? table->count : row + system->def.batch_rows;
    if (TD_LIKELY(system->def.every == 1 && !system->observes && !match->doomed)) {
        tdi_call_rows(call, table, row, end - row);
        return;
    }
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
