#include "sim/history/tape.h"

#include "sim/history/pages.h"

#define REEL_BYTES (PAGE_BLOCK - sizeof(Reel))
#define INPUT_WORDS ((int)(sizeof(Inputs) / sizeof(uint32_t)))
#define HAS_COMMANDS 0x8000 // beside the count of changed words

_Static_assert(INPUT_WORDS < HAS_COMMANDS, "a tick's heading has 16 bits");

struct Reel {
    Reel *next;
    char bytes[];
};

typedef struct TapeWriter {
    Sink sink;
    Tape *tape;
    Reel *reel;
} TapeWriter;

typedef struct TapeReader {
    Source source;
    Reel *reel;
} TapeReader;

static Reel *add_reel(Tape *tape) {
    Reel *reel = td_allocate(tape->allocator, PAGE_BLOCK, _Alignof(Reel));
    if (reel) {
        reel->next = NULL;
        tape->bytes += PAGE_BLOCK;
    }
    return reel;
}

static void drop_reels(Tape *tape, Reel **link, const Reel *end) {
    while (*link != end) {
        Reel *reel = *link;
        *link = reel->next;
        td_release(tape->allocator, reel, PAGE_BLOCK, _Alignof(Reel));
        tape->bytes -= PAGE_BLOCK;
    }
}

bool tdi_tape_cut(Tape *tape, TapePlace *place) {
    drop_reels(tape, place->reel ? &place->reel->next : &tape->first, NULL);
    if (!place->reel)
        *place = (TapePlace){tape->first = add_reel(tape)};
    return place->reel;
}

void tdi_tape_forget_before(Tape *tape, TapePlace place) {
    drop_reels(tape, &tape->first, place.reel);
}

static void overflow(Sink *sink, const char *bytes, size_t size) {
    TapeWriter *writer = (TapeWriter *)sink;
    while (size > (size_t)(sink->end - sink->at)) {
        size_t room = (size_t)(sink->end - sink->at);
        tdi_sink_put(sink, bytes, room);
        bytes += room;
        size -= room;
        Reel *reel = sink->failed ? NULL : add_reel(writer->tape);
        if (!reel) {
            sink->failed = true;
            return;
        }
        writer->reel = writer->reel->next = reel;
        sink->at = reel->bytes;
        sink->end = reel->bytes + REEL_BYTES;
    }
    tdi_sink_put(sink, bytes, size);
}

static char *word_at(const void *inputs, int index) {
    return tdi_at(inputs, index, sizeof(uint32_t));
}

static int list_changes(const Inputs *before, const td_PlayerInput *now, uint16_t *changed) {
    int count = 0, words = INPUT_WORDS / TD_MAX_PLAYERS;
    for (int player = 0; player < TD_MAX_PLAYERS; player++) {
        if (memcmp(&before->players[player], &now[player], sizeof *now) == 0)
            continue;
        for (int i = player * words; i < (player + 1) * words; i++)
            if (memcmp(word_at(before, i), word_at(now, i), sizeof(uint32_t)) != 0)
                changed[count++] = (uint16_t)i;
    }
    return count;
}

bool tdi_tape_write(Tape *tape, TapePlace *place, Inputs *inputs, const Sim *sim) {
    Reel *reel = place->reel;
    TapeWriter writer = {{reel->bytes + place->offset, reel->bytes + REEL_BYTES, overflow}, tape, reel};
    Sink *sink = &writer.sink;
    const td_PlayerInput *now;
    int command_count;
    const Command *commands = tdi_journal_latest(sim, &now, &command_count);

    uint16_t changed[INPUT_WORDS];
    int count = list_changes(inputs, now, changed);
    tdi_sink_put(sink, &(uint16_t){(uint16_t)(count | (command_count ? HAS_COMMANDS : 0))}, sizeof(uint16_t));
    for (int i = 0; i < count; i++) {
        memcpy(word_at(inputs, changed[i]), word_at(now, changed[i]), sizeof(uint32_t));
        tdi_sink_put(sink, &changed[i], sizeof changed[i]);
        tdi_sink_put(sink, word_at(now, changed[i]), sizeof(uint32_t));
    }
    if (command_count)
        tdi_sink_put(sink, &command_count, sizeof command_count);
    for (int i = 0; i < command_count; i++) {
        tdi_sink_put(sink, &commands[i].type->id, sizeof(td_Type));
        tdi_sink_put(sink, &commands[i].player, sizeof commands[i].player);
        tdi_pack_values(sink, commands[i].type, commands[i].value.items, 1);
    }
    *place = (TapePlace){writer.reel, (size_t)(sink->at - writer.reel->bytes)};
    return !sink->failed;
}

static void refill(Source *source) {
    TapeReader *reader = (TapeReader *)source;
    reader->reel = reader->reel->next;
    source->at = reader->reel->bytes;
    source->end = source->at + REEL_BYTES;
}

static bool read_command(Source *source, const Foundation *foundation, Command *command) {
    td_Type id;
    tdi_source_take(source, &id, sizeof id);
    *command = (Command){foundation->schema.types[id]};
    tdi_source_take(source, &command->player, sizeof command->player);
    void *value = tdi_sequence_push(foundation->general, command->type, &command->value, NULL);
    return value && tdi_unpack_values(source, foundation->general, command->type, value, 1, 1);
}

static bool rerun_with_commands(Source *source, const Inputs *inputs, Sim *sim) {
    const Foundation *foundation = sim->world.foundation;
    int count, read = 0;
    tdi_source_take(source, &count, sizeof count);
    Command *commands = td_allocate(foundation->general, count * sizeof(Command), _Alignof(Command));
    bool ok = commands;
    while (ok && read < count)
        ok = read_command(source, foundation, &commands[read++]);
    ok = ok && tdi_journal_rerun(sim, inputs->players, commands, count);
    for (int i = 0; i < read; i++)
        tdi_sequence_free(commands[i].type, &commands[i].value);
    td_release(foundation->general, commands, count * sizeof(Command), _Alignof(Command));
    return ok;
}

bool tdi_tape_play(TapePlace *place, Inputs *inputs, Sim *sim) {
    Reel *reel = place->reel;
    TapeReader reader = {{reel->bytes + place->offset, reel->bytes + REEL_BYTES, refill}, reel};
    uint16_t heading, word;
    tdi_source_take(&reader.source, &heading, sizeof heading);
    for (int i = 0; i < (heading & ~HAS_COMMANDS); i++) {
        tdi_source_take(&reader.source, &word, sizeof word);
        tdi_source_take(&reader.source, word_at(inputs, word), sizeof(uint32_t));
    }
    bool ok = heading & HAS_COMMANDS ? rerun_with_commands(&reader.source, inputs, sim)
                                     : tdi_journal_rerun(sim, inputs->players, NULL, 0);
    *place = (TapePlace){reader.reel, (size_t)(reader.source.at - reader.reel->bytes)};
    return ok;
}
