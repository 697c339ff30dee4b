// Running a handler. It reads the letters that have landed, then the queues of the senders that it waited
// for; they land in that very order, so one count says how far it has read.
#include "sim/schedule/system.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"

// Counts the queued messages for a handler, and lists them too unless `out` is null.
static int queued_for(const System *handler, Delivery *out) {
    const Sim *sim = handler->sim;
    int count = 0;
    for (int i = sim->plan.segments[sim->tick.segment].first; i < handler->position; i++) {
        const System *sender = sim->plan.ordered[i];
        if (!(sender->access[handler->handles->id] & ACCESS_SEND))
            continue;
        for (const Effect *sent = sender->output.first[LIST_MESSAGES]; sent; sent = sent->next) {
            if (sent->type == handler->handles && out)
                out[count] = (Delivery){0, sent->entity, sent->value ? sent->value : sent->type->initial, -1};
            count += sent->type == handler->handles;
        }
    }
    return count;
}

bool tdi_handler_collect(System *system, Run *run, td_Allocator *scratch) {
    const Sequence *letters = &tdi_mailbox(&system->sim->store, system->handles)->letters;
    int landed = letters->count - system->seen, count = landed + queued_for(system, NULL);
    system->seen += count;
    if (!run || !count)
        return true;
    Delivery *deliveries = td_allocate(scratch, count * sizeof *deliveries, _Alignof(Delivery));
    if (!deliveries)
        return false;
    for (int i = 0; i < landed; i++) {
        const Letter *letter =
            tdi_at(letters->items, letters->count - landed + i, tdi_letter_type(system->handles)->size);
        deliveries[i] = (Delivery){0, letter->target, letter + 1, (int)letter->player};
    }
    queued_for(system, deliveries + landed);
    for (int i = 0; i < count; i++)
        deliveries[i].ordinal = i;
    run->deliveries = deliveries;
    run->delivery_count = count;
    return true;
}

// A stable radix sort by place, a byte at a time, over the bytes in which any two differ.
static Delivery *sort_by_place(Delivery *items, Delivery *spare, int count) {
    uint64_t differing = 0;
    bool sorted = true;
    for (int i = 1; i < count; i++) {
        differing |= items[i].place ^ items[0].place;
        sorted &= items[i - 1].place <= items[i].place;
    }
    for (int shift = 0; !sorted && shift < 64; shift += 8) {
        if (!(differing >> shift & 0xff))
            continue;
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(items[i].place >> shift & 0xff) + 1]++;
        for (int byte = 0; byte < 256; byte++)
            starts[byte + 1] += starts[byte];
        for (int i = 0; i < count; i++)
            spare[starts[items[i].place >> shift & 0xff]++] = items[i];
        Delivery *done = spare;
        spare = items;
        items = done;
    }
    return items;
}

// Keeps the messages whose target matches, and notes where each target is.
static void address(Run *run) {
    const System *system = run->system;
    int kept = 0;
    for (int i = 0; i < run->delivery_count; i++) {
        Slot slot = tdi_store_slot(&system->sim->store, run->deliveries[i].target);
        int match = system->match_of[tdi_slot_table(slot)];
        if (match < 0 || (system->matches[match].doomed && system->matches[match].doomed[tdi_slot_row(slot)]))
            continue;
        run->deliveries[kept] = run->deliveries[i];
        run->deliveries[kept++].place = (uint64_t)match << 32 | tdi_slot_row(slot);
    }
    run->delivery_count = kept;
}

static const Table *table_at(const System *system, uint64_t place) {
    return system->sim->store.tables[system->matches[place >> 32].table];
}

static bool cut_into_blocks(Run *run, td_Allocator *scratch) {
    System *system = run->system;
    uint32_t rows = system->def.batch_rows;
    for (int i = 0; i < run->delivery_count; i++) {
        uint64_t place = run->deliveries[i].place, last = i ? run->deliveries[i - 1].place : UINT64_MAX;
        bool new_table = place >> 32 != last >> 32;
        if (new_table && !tdi_system_claim(system, table_at(system, place), scratch))
            return false;
        if (new_table || (uint32_t)place / rows != (uint32_t)last / rows)
            run->block_starts[run->block_count++] = i;
    }
    run->block_starts[run->block_count] = run->delivery_count;
    return true;
}

int tdi_handler_prepare(Run *run, td_Allocator *scratch) {
    System *system = run->system;
    if (!system->term_count || !run->delivery_count)
        return run->delivery_count;
    size_t count = run->delivery_count;
    Delivery *spare = td_allocate(scratch, count * sizeof *spare, _Alignof(Delivery));
    run->block_starts = td_allocate(scratch, (count + 1) * sizeof(int), _Alignof(int));
    if (!spare || !run->block_starts || !tdi_system_match(system, scratch))
        return -1;
    address(run);
    run->deliveries = sort_by_place(run->deliveries, spare, run->delivery_count);
    return system->mode != MODE_EACH || cut_into_blocks(run, scratch) ? run->delivery_count : -1;
}

void tdi_handler_run_block(Call *call, const Run *run, int block) {
    const System *system = call->system;
    bool split = system->mode == MODE_EACH;
    const Delivery *end = run->deliveries + (split ? run->block_starts[block + 1] : run->delivery_count);
    td_Entity doomed = 0;
    for (const Delivery *next = run->deliveries + (split ? run->block_starts[block] : 0); next < end;
         next++) {
        call->batch.message = next->value;
        call->batch.target = next->target;
        call->batch.player = next->player;
        call->ordinal = next->ordinal;
        if (tdi_tick_failed(&system->sim->tick))
            return;
        if (!system->term_count) {
            system->def.run(&call->world, &call->batch);
        } else if (!split) {
            tdi_visit_entity(&call->world, &call->batch, system->term_count, next->target, system->def.run);
        } else if (next->target != doomed) {
            call->despawned_self = false;
            tdi_call_rows(call, table_at(system, next->place), (int)(uint32_t)next->place, 1);
            doomed = call->despawned_self ? next->target : 0;
        }
    }
}
