// What the loop needs of a history beyond its public calls.
#pragma once

#include "tandem/history.h"

// The two halves of td_history_step(), for a step that somebody else makes. After a failure of either, the
// history is empty and can go on.
bool tdi_history_before_step(td_History *history, td_World *world);
bool tdi_history_after_step(td_History *history, td_World *world, bool stepped);

// Takes in an edit, a load or another world now, instead of at the next step or seek.
bool tdi_history_notice(td_History *history, td_World *world);

// The ticks so far would no longer run as they did, even if the world stays the same one.
void tdi_history_expect_other_rules(td_History *history);

// Where td_history_seek() would land, and the snapshot or present state from which it would run ticks.
typedef struct tdi_HistoryRoute {
    uint64_t from, to;
} tdi_HistoryRoute;

// The history must not be empty, and `position` must be within its span.
tdi_HistoryRoute tdi_history_route(const td_History *history, uint64_t position);

// Just after a seek, for one who goes back a little in each frame: runs that many ticks of the nearest gap
// behind the position ahead of need, so that no frame has to run all of it. The world ends where it was.
bool tdi_history_prepare(td_History *history, td_World *world, int ticks);
