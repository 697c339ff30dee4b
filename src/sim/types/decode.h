// Reads what encode.h wrote into today's types, by name.
#pragma once

#include "sim/types/conversion.h"
#include "sim/types/losses.h"
#include "tandem/containers.h"

// Bytes within a save.
typedef struct StoredText {
    const char *chars;
    size_t length;
} StoredText;

typedef struct Decoder {
    Reader reader;
    td_Allocator *temporary;   // for conversions; what it gives is never released
    td_Allocator *collections; // for the values
    const td_HashMap *ids;     // from string id to StoredText: those that the save names
    Losses *losses;            // null to keep no account
    Site site;
    bool keeps_strays; // an enum that is out of range stays so, for values that are only compared
} Decoder;

// Reads over `count` initialised values, which keep whatever the bytes do not give. Returns whether the last
// was given anything; a failure is in `reader.failed`.
bool tdi_decode(Decoder *decoder, StoredType *stored, const TypeInfo *type, void *values, int count);

// For decode.c and decode_scalar.c.

bool tdi_decode_scalar(Decoder *decoder, const Conversion *plan, void *value);

// Returns false.
bool tdi_decoder_lose(Decoder *decoder, const Conversion *plan, LossKind kind, int count, StoredText example);
