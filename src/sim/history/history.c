// A history's life, and following a world forwards.
#include "base/core/bits.h"
#include "base/core/check.h"
#include "sim/history/ring.h"

#define LEAST_BUDGET ((size_t)1 << 20)
#define MOST_BUDGET ((size_t)1 << 40)
#define MOST_INTERVAL 4096
#define MOST_ENTRIES 1024
#define SMALLEST_BLOCK 64

td_HistoryOptions td_history_defaults(void) {
    return (td_HistoryOptions){.budget = (size_t)256 << 20};
}

// Each size of block costs every thread a part-filled slab, so there are few.
static size_t block_size(size_t size) {
    return size <= SMALLEST_BLOCK ? SMALLEST_BLOCK
           : size > PAGE_BLOCK    ? size
                                  : (size_t)2 << tdi_log2(size - 1);
}

static void *allocate(td_Allocator *self, size_t size, size_t alignment) {
    td_History *history = (td_History *)self;
    void *block = tdi_memory_allocate(&history->tag->allocator, block_size(size), alignment);
    while (!block && tdi_ring_thin(history)) {
        td_error_clear();
        block = tdi_memory_allocate(&history->tag->allocator, block_size(size), alignment);
    }
    return block;
}

static void release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    tdi_memory_release(&((td_History *)self)->tag->allocator, block, block_size(size), alignment);
}

static bool check_options(const td_HistoryOptions *options) {
    if (options->budget < LEAST_BUDGET || options->budget > MOST_BUDGET)
        return td_error_set("td_history_create: budget is %zu; expected %zu to %zu", options->budget,
                            LEAST_BUDGET, MOST_BUDGET);
    if (options->interval < 0 || options->interval > MOST_INTERVAL)
        return td_error_set("td_history_create: interval is %d; expected 0 to %d", options->interval,
                            MOST_INTERVAL);
    return options->length >= 0 ||
           td_error_set("td_history_create: length is %d; expected 0 or more", options->length);
}

// What a td_Memory needs to keep its own books.
static size_t overhead_of(const td_Memory *memory) {
    return sizeof *memory + sizeof(tdi_Tag) + memory->heap.unit_count * sizeof(tdi_Span);
}

td_History *td_history_create(const td_HistoryOptions *options) {
    td_HistoryOptions chosen = options ? *options : td_history_defaults();
    td_Memory *memory = check_options(&chosen) ? td_memory_create(chosen.budget) : NULL;
    tdi_Tag *tag = memory ? tdi_memory_tag(__func__, memory, "history") : NULL;
    size_t size = sizeof(td_History) + MOST_ENTRIES * sizeof(Entry);
    td_History *history = tag && tdi_memory_charge(tag, overhead_of(memory), overhead_of(memory))
                              ? td_allocate(&tag->allocator, size, _Alignof(td_History))
                              : NULL;
    if (!history) {
        td_memory_destroy(memory);
        return NULL;
    }
    *history = (td_History){{allocate, release}, chosen, memory, tag};
    history->entries = (Entry *)(history + 1);
    history->capacity = MOST_ENTRIES;
    history->interval = chosen.interval ? chosen.interval : 1;
    history->tape.allocator = history->writer.allocator = &history->allocator;
    return history;
}

void td_history_destroy(td_History *history) {
    if (!history)
        return;
    for (const Era *era = history->eras; era; era = era->next)
        tdi_foundation_release(era->foundation);
    td_memory_destroy(history->memory);
}

td_HistorySpan td_history_span(const td_History *history) {
    if (!TDI_GIVEN(history))
        return (td_HistorySpan){0};
    uint64_t now = history->position;
    return (td_HistorySpan){history->count ? history->entries[0].position : now, now,
                            history->count ? history->entries[history->count - 1].end : now, history->count,
                            history->memory->charged};
}

void tdi_history_mark(td_History *history, Sim *sim) {
    history->clock = ++sim->store.clock;
    history->restores = sim->restores;
}

static bool is_edited(const td_History *history, const Sim *sim) {
    const Store *store = &sim->store;
    bool edited = sim->restores != history->restores || store->structure >= history->clock;
    for (int i = 0; i < store->singleton_count; i++)
        edited |= store->singletons[i].stamp >= history->clock;
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        for (int place = 1; table->count && place <= table->column_count; place++)
            edited |= table->columns[place].stamp >= history->clock;
    }
    return edited;
}

// Other code would not run the same ticks, so only the snapshots are left of them.
static bool follow_code(td_History *history, const Sim *sim) {
    Foundation *foundation = sim->world.foundation;
    if (history->eras && history->eras->foundation->tick_rate != foundation->tick_rate)
        tdi_ring_clear(history);
    for (int i = 0; i < history->count; i++) {
        Entry *entry = &history->entries[i];
        *entry =
            (Entry){entry->position, entry->position, entry->image, entry->inputs, entry->era, {0}, true};
    }
    history->place = (TapePlace){0};
    tdi_tape_forget_before(&history->tape, history->place);
    history->system_count = sim->plan.count;
    if (tdi_era_enter(history, foundation))
        return true;
    tdi_ring_clear(history);
    return tdi_era_enter(history, foundation);
}

static bool refuse_size(td_History *history, const char *what) {
    tdi_ring_clear(history);
    return td_error_set("%s is larger than the history's budget of %zu MiB", what,
                        history->options.budget >> 20);
}

// Where the new snapshot does not fit beside the last, it takes its place.
static bool add_newest(td_History *history, Sim *sim, bool is_jump) {
    tdi_ring_cut(history);
    if (tdi_tape_cut(&history->tape, &history->place) && tdi_ring_add(history, sim, is_jump))
        return true;
    tdi_ring_clear(history);
    if (!tdi_tape_cut(&history->tape, &history->place) || !tdi_ring_add(history, sim, true))
        return refuse_size(history, "the world's state");
    td_error_clear();
    return true;
}

void tdi_history_expect_other_rules(td_History *history) {
    history->system_count = -1;
}

bool tdi_history_notice(td_History *history, td_World *world) {
    Sim *sim = world->sim;
    bool is_new = !history->eras || history->eras->foundation != world->foundation ||
                  history->system_count != sim->plan.count;
    if (is_new && !follow_code(history, sim))
        return false;
    tdi_eras_charge(history);
    bool is_known = !is_new && tdi_ring_floor(history, history->position) >= 0;
    if (sim->broken || (is_known && !is_edited(history, sim)))
        return true;
    if (!add_newest(history, sim, true))
        return false;
    tdi_history_mark(history, sim);
    return true;
}

bool tdi_history_before_step(td_History *history, td_World *world) {
    if (!tdi_history_notice(history, world))
        return false;
    if (world->sim->broken)
        return true;
    tdi_ring_cut(history);
    const Entry *last = &history->entries[history->count - 1];
    if (!last->place.reel)
        return add_newest(history, world->sim, true);
    if (history->position - last->position >= (uint64_t)history->interval)
        return add_newest(history, world->sim, false);
    return tdi_tape_cut(&history->tape, &history->place);
}

static void forget_beyond_length(td_History *history) {
    uint64_t length = (uint64_t)history->options.length;
    while (length && history->count > 1 && history->position - history->entries[1].position >= length)
        tdi_ring_remove(history, 0);
}

bool tdi_history_after_step(td_History *history, td_World *world, bool stepped) {
    if (!world->sim->broken)
        tdi_history_mark(history, world->sim);
    if (!stepped)
        return true;
    bool written = tdi_tape_write(&history->tape, &history->place, &history->inputs, world->sim);
    history->entries[history->count - 1].end = ++history->position;
    forget_beyond_length(history);
    return written || refuse_size(history, "the world's state, with a tick's commands,");
}

bool td_history_step(td_History *history, td_World *world) {
    if (!TDI_GIVEN(history) || !tdi_check_owner(world, __func__))
        return false;
    if (!tdi_history_before_step(history, world))
        return td_error_set("%s: %s", __func__, td_error());
    bool stepped = td_world_step(world);
    // The tick has run, so it is no failure if the history must begin again after it.
    if (!tdi_history_after_step(history, world, stepped))
        td_log(TD_LOG_WARNING, "%s", td_error());
    return stepped;
}
