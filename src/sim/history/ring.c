// A history's entries: adding them, and choosing which to give up.
#include "sim/history/ring.h"

#define BYTES_A_TICK ((size_t)64 << 10) // what snapshots may copy, on average, when they space themselves
#define LONGEST_INTERVAL 16

// A gap is at most this part of its age, so that going back never runs more ticks than it undoes.
#define WIDEST_GAP 1.0
// Giving up a jump loses ticks for good, where giving up any other entry only costs time.
#define JUMP_WORTH 16

int tdi_ring_floor(const td_History *history, uint64_t position) {
    int low = 0, high = history->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (history->entries[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

void tdi_ring_set_model(td_History *history, Image *image) {
    tdi_image_share(image);
    tdi_image_release(&history->allocator, history->model);
    history->model = image;
}

void tdi_ring_remove(td_History *history, int index) {
    Entry *entry = &history->entries[index];
    tdi_image_release(&history->allocator, entry->image);
    tdi_piece_release(&history->allocator, entry->inputs);
    tdi_era_release(history, entry->era);
    bool is_joined = index > 0 && !entry->is_jump, begins_tape = !is_joined && entry->place.reel;
    if (is_joined)
        entry[-1].end = entry->end;
    begins_tape &= index == 0 || !entry[-1].place.reel;
    memmove(entry, entry + 1, (--history->count - index) * sizeof *entry);
    if (index == history->count)
        return;
    entry->is_jump |= !is_joined;
    if (begins_tape)
        tdi_tape_forget_before(&history->tape, entry->place);
}

void tdi_ring_cut(td_History *history) {
    while (history->count && history->entries[history->count - 1].position > history->position)
        tdi_ring_remove(history, history->count - 1);
    Entry *last = history->count ? &history->entries[history->count - 1] : NULL;
    if (last && last->end > history->position)
        last->end = history->position;
}

void tdi_ring_clear(td_History *history) {
    while (history->count)
        tdi_ring_remove(history, history->count - 1);
    tdi_ring_set_model(history, NULL);
    tdi_piece_writer_free(&history->writer);
    history->place = (TapePlace){0};
    tdi_tape_forget_before(&history->tape, history->place);
}

// The gap that an entry would leave, as a part of its distance from the position.
static double gap_without(const td_History *history, int index) {
    const Entry *entry = &history->entries[index];
    uint64_t start = entry[-1].position,
             end = index + 1 < history->count ? entry[1].position : entry->end + 1;
    uint64_t distance = end <= history->position    ? history->position - end
                        : start > history->position ? start - history->position
                                                    : 0;
    return (double)(end - start) / (double)(distance + history->interval);
}

bool tdi_ring_thin(td_History *history) {
    bool may_lose = history->sacrifice == SACRIFICE_ANYTHING;
    int present = tdi_ring_floor(history, history->position), victim = 0;
    // Thinning frees no tape, and an old world only with its last entry.
    bool is_top_heavy = may_lose && history->tape.bytes + history->era_bytes > history->options.budget / 2;
    double least = WIDEST_GAP * JUMP_WORTH + 1;
    for (int i = 1; i < history->count && !is_top_heavy; i++) {
        const Entry *entry = &history->entries[i];
        bool loses_ticks = entry->is_jump && entry->end > entry->position;
        double gap = gap_without(history, i), loss = loses_ticks ? gap * JUMP_WORTH : gap;
        if (i != present && gap <= WIDEST_GAP && loss < least && (may_lose || !entry->is_jump)) {
            victim = i;
            least = loss;
        }
    }
    if (!victim && (!may_lose || present < 1))
        return false;
    tdi_ring_remove(history, victim);
    return true;
}

static bool take(td_History *history, Sim *sim, Entry *entry) {
    PieceWriter *writer = &history->writer;
    int present = tdi_ring_floor(history, history->position);
    tdi_piece_begin(writer, present < 0 ? NULL : history->entries[present].inputs);
    tdi_sink_put(&writer->sink, &history->inputs, sizeof history->inputs);
    if (!tdi_piece_end(writer, &entry->inputs))
        return false;
    writer->written = 0;
    entry->image = tdi_image_take(writer, &sim->store, history->model);
    if (!entry->image)
        tdi_piece_release(&history->allocator, entry->inputs);
    return entry->image;
}

bool tdi_ring_add(td_History *history, Sim *sim, bool is_jump) {
    uint64_t position = history->position;
    Entry entry = {position, position, .era = history->eras, .place = history->place, .is_jump = is_jump};
    if ((history->count == history->capacity && !tdi_ring_thin(history)) || !take(history, sim, &entry))
        return false;
    entry.era->references++;
    if (!history->options.interval && history->model) {
        size_t ticks = 1 + history->writer.written / BYTES_A_TICK;
        history->interval = ticks < LONGEST_INTERVAL ? (int)ticks : LONGEST_INTERVAL;
    }
    tdi_ring_set_model(history, entry.image);

    int index = tdi_ring_floor(history, position) + 1;
    Entry *place = &history->entries[index];
    memmove(place + 1, place, (history->count++ - index) * sizeof *place);
    *place = entry;
    if (index && place[-1].position == position) {
        place[-1].is_jump = true;
        tdi_ring_remove(history, --index);
        place--;
    }
    if (index && place[-1].end >= position) {
        place->end = is_jump ? position : place[-1].end;
        place[-1].end = position - 1;
    }
    return true;
}
