// Turns the stream of entries into items, and checks every value on the way.
#pragma once

#include "host/record/format.h"
#include "host/record/reader.h"
#include "host/record/states.h"
#include "tandem/containers.h"

// All that must be known to go on from a start or a state.
typedef struct tdi_Place {
    const uint8_t *at;
    uint64_t position;
    int identity_count; // met so far; the last holds
    int action_count;
    const char *actions;   // their names, one after another
    tdi_PackedState model; // of size 0 for none
} tdi_Place;

typedef struct tdi_Decoder {
    tdi_Cursor in;
    tdi_Place place; // `at` is where the latest item's own entry starts
    tdi_InputModel model;
    bool is_model_still; // it has no presses, releases or motion
    const char *actions[TD_MAX_ACTIONS];
    td_Array commands;     // of tdi_RecordCommand
    td_Array identities;   // all that have ever been met
    tdi_PackedState state; // of the latest item
    bool lacks_memory;

    int tick_rate; // 0 until the run has been described
    uint64_t seed;
    bool has_crashed;
    const char *last_words; // of the end
} tdi_Decoder;

void tdi_decoder_init(tdi_Decoder *decoder, const uint8_t *stream, size_t size);
void tdi_decoder_free(tdi_Decoder *decoder);

// After a failure `in` or `lacks_memory` says why.
bool tdi_decoder_next(tdi_Decoder *decoder, tdi_RecordItem *item);

// To what `place` was after a start or a state, which then comes again.
void tdi_decoder_go(tdi_Decoder *decoder, const tdi_Place *place);
