// The worlds that a history has followed. An entry keeps its world's memory alive, for the types in it.
#include "sim/history/ring.h"

bool tdi_era_enter(td_History *history, Foundation *foundation) {
    Era *old = history->eras;
    if (old && old->foundation == foundation)
        return true;
    Era *era = td_allocate(&history->allocator, sizeof *era, _Alignof(Era));
    if (!era)
        return false;
    atomic_fetch_add(&foundation->references, 1);
    *era = (Era){1, foundation, .next = old};
    history->eras = era;
    for (Era *each = old; each; each = each->next)
        each->has_warned = false;
    tdi_ring_set_model(history, NULL);
    tdi_era_release(history, old);
    return true;
}

void tdi_era_release(td_History *history, Era *era) {
    if (!era || --era->references)
        return;
    Era **link = &history->eras;
    while (*link != era)
        link = &(*link)->next;
    *link = era->next;
    tdi_memory_refund(history->tag, era->charged);
    history->era_bytes -= era->charged;
    tdi_foundation_release(era->foundation);
    td_release(&history->allocator, era, sizeof *era, _Alignof(Era));
}

static size_t bytes_kept(const td_Memory *memory) {
    return memory->charged + sizeof *memory + td_memory_use(memory, NULL, 0) * sizeof(tdi_Tag);
}

void tdi_eras_charge(td_History *history) {
    for (Era *era = history->eras->next; era;) {
        if (era->charged || !atomic_load(&era->foundation->is_abandoned)) {
            era = era->next;
            continue;
        }
        size_t bytes = bytes_kept(era->foundation->memory);
        if (tdi_memory_charge(history->tag, bytes, bytes)) {
            era->charged = bytes;
            history->era_bytes += bytes;
            td_memory_trim(history->memory);
        } else if (bytes > history->options.budget / 2 || !tdi_ring_thin(history)) {
            TD_ASSERT(history->count > 0);
            tdi_ring_remove(history, 0);
        }
        era = history->eras->next;
    }
}
