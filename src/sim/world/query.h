// Terms and batches, as queries and systems share them.
#pragma once

#include "sim/world/world.h"

// The number of terms, or -1 with a message if one is malformed. Access is not checked.
int tdi_terms_count(const td_World *world, const td_Term *terms);

bool tdi_terms_match(const td_Term *terms, int count, const Table *table);

static inline bool tdi_term_has_column(td_Term term) {
    return term.access != TD_WITH && term.access != TD_WITHOUT;
}

// Whether a row has the mark `bits[i]`, or with null MARK_RECENT, for each changed term `i`.
bool tdi_row_changed(const td_World *world, const td_Term *terms, int count, const uint32_t *bits,
                     const Table *table, int row);

// Calls `run` with one entity if it still matches, marks what the call changed, and returns whether it
// called. The batch comes with all but its rows filled in.
bool tdi_visit_entity(td_World *world, td_Batch *batch, int term_count, td_Entity entity,
                      td_BatchFunction *run);
