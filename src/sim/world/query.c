#include "sim/world/query.h"

#include "base/core/check.h"

static bool check_term(const td_World *world, td_Term term) {
    // The caller escalates, with its own name in front.
    td_World quiet = {.foundation = world->foundation, .mode = MODE_PAST};
    const TypeInfo *type = tdi_check_role(&quiet, "a term", term.type, ROLE_COMPONENT);
    if (!type)
        return false;
    if ((unsigned)term.access > TD_CHANGED)
        return td_error_set("the term for %s has the access %d, which is none of td_Access", type->name,
                            term.access);
    if (term.optional && term.access != TD_READ && term.access != TD_WRITE)
        return td_error_set("the term for %s is optional, which only a read or a write can be", type->name);
    if (term.access == TD_CHANGED && !type->marks)
        return td_error_set("td_changed(%s) needs `track_changes` in the component's definition", type->name);
    return true;
}

int tdi_terms_count(const td_World *world, const td_Term *terms) {
    int count = TD_MAX_TERMS;
    while (count > 0 && !terms[count - 1].type && !terms[count - 1].access && !terms[count - 1].optional)
        count--;
    for (int i = 0; i < count; i++)
        if (!check_term(world, terms[i]))
            return -1;
    return count;
}

bool tdi_terms_match(const td_Term *terms, int count, const Table *table) {
    for (int i = 0; i < count; i++)
        if (!terms[i].optional &&
            (tdi_table_place(table, terms[i].type) != 0) == (terms[i].access == TD_WITHOUT))
            return false;
    return true;
}

bool tdi_row_changed(const td_World *world, const td_Term *terms, int count, const uint32_t *bits,
                     const Table *table, int row) {
    for (int i = 0; i < count; i++) {
        if (terms[i].access != TD_CHANGED)
            continue;
        _Atomic uint32_t *marks = tdi_table_marks(table, tdi_type(world, terms[i].type));
        if (!(atomic_load_explicit(&marks[row], memory_order_relaxed) & (bits ? bits[i] : MARK_RECENT)))
            return false;
    }
    return true;
}

static bool check_access(const td_World *world, td_Term term) {
    uint8_t access = world->access[term.type];
    if (term.access == TD_CHANGED && (access & ACCESS_GET_BEFORE))
        return tdi_refuse(world, "a query asks which %s changed while the system is writing them",
                          tdi_type(world, term.type)->name);
    bool writing = term.access == TD_WRITE;
    if (!tdi_term_has_column(term) || (access & (writing ? ACCESS_GET_MUT : ACCESS_GET | ACCESS_GET_BEFORE)))
        return true;
    tdi_refuse_access(world, tdi_type(world, term.type), writing, 0);
    return false;
}

// The number of terms, or -1.
static int check_query(const td_World *world, const char *function, const td_Query *query) {
    if (!tdi_check_readable(world, function))
        return -1;
    int count = query ? tdi_terms_count(world, query->terms) : -1;
    if (count < 0)
        tdi_refuse(world, "%s: %s", function, query ? td_error() : "query is null");
    for (int i = 0; i < count; i++)
        if (!check_access(world, query->terms[i]))
            return -1;
    return count;
}

static bool filters_rows(const td_Term *terms, int count) {
    for (int i = 0; i < count; i++)
        if (terms[i].access == TD_CHANGED)
            return true;
    return false;
}

// Moves the cursor past the next run of matching rows, and gives its table and first row.
static const Table *next_run(const td_World *world, td_Query *query, int count, int *first) {
    const Store *store = world->store;
    bool filtered = filters_rows(query->terms, count);
    for (; query->cursor.table < store->table_count - 1; query->cursor.table++, query->cursor.row = 0) {
        const Table *table = store->tables[store->order[query->cursor.table]];
        int row = query->cursor.row;
        if (row >= table->count || !tdi_terms_match(query->terms, count, table))
            continue;
        while (filtered && row < table->count &&
               !tdi_row_changed(world, query->terms, count, NULL, table, row))
            row++;
        *first = row;
        while (filtered && row < table->count &&
               tdi_row_changed(world, query->terms, count, NULL, table, row))
            row++;
        query->cursor.row = filtered ? row : table->count;
        if (*first < table->count)
            return table;
    }
    return NULL;
}

static void point_at(const td_World *world, td_Batch *batch, int term_count, const Table *table, int row) {
    batch->entities = table->entities + row;
    for (int i = 0; i < term_count; i++) {
        td_Term term = batch->source.terms[i];
        Column *column = tdi_table_column(table, term.type);
        const char *data = tdi_term_has_column(term) ? tdi_readable_column(world, table, term.type) : NULL;
        batch->source.columns[i] = data ? tdi_at(data, row, column->size) : NULL;
        if (data && term.access == TD_WRITE) {
            tdi_column_touch(world->store, column);
            tdi_note_edit(world);
        }
    }
}

static bool check_loop(const td_World *world, const td_Query *query, int count) {
    if (query->cursor.structure && query->cursor.structure != world->store->structure)
        return tdi_refuse(world,
                          "td_query_next: a spawn, despawn, add or remove has moved the rows of this loop; "
                          "use td_query_each(), which allows that");
    for (int i = 0; i < count; i++)
        if (query->terms[i].access == TD_WRITE && tdi_type(world, query->terms[i].type)->marks)
            return tdi_refuse(
                world, "td_query_next: %s tracks changes, so write it with td_query_each() or td_get_mut()",
                tdi_type(world, query->terms[i].type)->name);
    return true;
}

bool td_query_next(const td_World *world, td_Query *query, td_Batch *batch) {
    int count = check_query(world, __func__, query), first = 0;
    if (count < 0 || !(TDI_GIVEN(batch) || tdi_escalate(world)))
        return false;
    const Table *table = check_loop(world, query, count) ? next_run(world, query, count, &first) : NULL;
    if (!table) {
        memset(&query->cursor, 0, sizeof query->cursor);
        return false;
    }
    query->cursor.structure = world->store->structure;
    *batch = (td_Batch){.count = query->cursor.row - first, .player = -1, .source = {world, query->terms}};
    point_at(world, batch, count, table, first);
    return true;
}

// Counts the matching entities, and lists them too unless `entities` is null.
static int list_matches(const td_World *world, const td_Query *query, int term_count, td_Entity *entities) {
    td_Query walk = *query;
    memset(&walk.cursor, 0, sizeof walk.cursor);
    int count = 0, first;
    for (const Table *table; (table = next_run(world, &walk, term_count, &first));
         count += walk.cursor.row - first)
        if (entities)
            memcpy(entities + count, table->entities + first, (walk.cursor.row - first) * sizeof *entities);
    return count;
}

int td_query_count(const td_World *world, const td_Query *query) {
    int term_count = check_query(world, __func__, query);
    return term_count < 0 ? -1 : list_matches(world, query, term_count, NULL);
}

bool tdi_visit_entity(td_World *world, td_Batch *batch, int term_count, td_Entity entity,
                      td_BatchFunction *run) {
    const td_Term *terms = batch->source.terms;
    Slot slot = tdi_store_slot(world->store, entity);
    const Table *table = tdi_store_table_of(world->store, slot);
    if (!table->index || !tdi_terms_match(terms, term_count, table))
        return false;
    batch->count = 1;
    point_at(world, batch, term_count, table, (int)tdi_slot_row(slot));
    batch->entities = &entity; // the row's own may be gone before `run` is done with it

    Sequence before[TD_MAX_TERMS];
    for (int i = 0; i < term_count; i++) {
        const TypeInfo *type = tdi_type(world, terms[i].type);
        before[i] = (Sequence){0};
        if (terms[i].access == TD_WRITE && type->marks && batch->source.columns[i] &&
            !tdi_sequence_push(world->foundation->general, type, &before[i], batch->source.columns[i]))
            tdi_escalate(world);
    }
    run(world, batch);
    batch->entities = NULL;
    for (int i = 0; i < term_count; i++) {
        if (!before[i].items)
            continue;
        const TypeInfo *type = tdi_type(world, terms[i].type);
        const void *after = tdi_store_get(world->store, entity, type->id);
        if (after && before[i].count && !tdi_value_equal(type, before[i].items, after))
            tdi_store_get_mut(world->store, entity, type->id);
        tdi_sequence_free(type, &before[i]);
    }
    return true;
}

bool td_query_each(td_World *world, const td_Query *query, td_BatchFunction *run, void *user) {
    int term_count = check_query(world, __func__, query);
    if (term_count < 0 || !(TDI_GIVEN(run) || tdi_escalate(world)))
        return false;
    int count = list_matches(world, query, term_count, NULL);
    size_t size = (count + 1) * sizeof(td_Entity);
    td_Entity *entities = td_allocate(world->foundation->general, size, _Alignof(td_Entity));
    if (!entities)
        return tdi_escalate(world);
    list_matches(world, query, term_count, entities);
    td_Batch batch = {.user = user, .player = -1, .source = {world, query->terms}};
    for (int i = 0; i < count; i++)
        tdi_visit_entity(world, &batch, term_count, entities[i], run);
    td_release(world->foundation->general, entities, size, _Alignof(td_Entity));
    return true;
}

static __attribute__((cold, noinline)) void *refuse_column(const td_Batch *batch, td_Type component,
                                                           bool writing) {
    const char *function = writing ? "td_column_mut" : "td_column";
    const td_World *world = batch ? batch->source.world : NULL;
    if (!world) {
        td_error_set("%s: the batch is null, or did not come from the engine", function);
        return NULL;
    }
    const TypeInfo *type = tdi_check_role(world, function, component, ROLE_COMPONENT);
    if (!type)
        return NULL;
    tdi_refuse(world, "it %s the column of %s, which it has not declared; add %s(%s) to its terms",
               writing ? "writes" : "reads", type->name, writing ? "td_write" : "td_read", type->name);
    return world->call ? tdi_stand_in(world, type, batch->count) : NULL;
}

const void *td_column(const td_Batch *batch, td_Type component) {
    const td_Term *terms = batch ? batch->source.terms : NULL;
    for (int i = 0; terms && i < TD_MAX_TERMS && terms[i].type; i++)
        if (terms[i].type == component && tdi_term_has_column(terms[i]))
            return batch->source.columns[i];
    return refuse_column(batch, component, false);
}

void *td_column_mut(const td_Batch *batch, td_Type component) {
    const td_Term *terms = batch ? batch->source.terms : NULL;
    for (int i = 0; terms && i < TD_MAX_TERMS && terms[i].type; i++)
        if (terms[i].type == component && terms[i].access == TD_WRITE)
            return batch->source.columns[i];
    return refuse_column(batch, component, true);
}
