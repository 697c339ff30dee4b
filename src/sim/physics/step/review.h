// Bringing one entity's hidden state and record up to date.
#pragma once

#include "sim/physics/step/roster.h"

// Whether a review would do anything. Adds 1 to `matched` if the row has the record that it should, and that
// is counted for this table. For any thread.
bool tdi_needs_review(const tdi_Step *step, const tdi_Columns *columns, int row, int *matched);

// These fail for a bad component, or if memory runs out.

bool tdi_review(tdi_Step *step, const tdi_Columns *columns, int row);

// Makes a body, or a part whose body is there already, a member of a sleeping island.
bool tdi_lull(tdi_Step *step, const tdi_Columns *columns, int row, uint32_t island);

// Wakes one body or part, and nothing that sleeps with it.
void tdi_rouse(tdi_Step *step, const tdi_Columns *columns, int row);

// Whether a record is still of use as it is, given that every row that needed a review has had one.
bool tdi_record_is_current(const tdi_Step *step, const tdi_Record *record);

void tdi_record_drop(tdi_Step *step, tdi_Record *record);
