// The numbers and text of entries, written and read.
#pragma once

#include "base/core/text.h"

#define TDI_MAX_NUMBER_BYTES 10

// Seven bits a byte, lowest first. Returns how many bytes it took.
size_t tdi_number_encode(uint64_t number, uint8_t bytes[TDI_MAX_NUMBER_BYTES]);

void tdi_put_byte(tdi_TextBuilder *out, unsigned byte);
void tdi_put_unsigned(tdi_TextBuilder *out, uint64_t number);
void tdi_put_signed(tdi_TextBuilder *out, int32_t number);
void tdi_put_hash(tdi_TextBuilder *out, uint64_t hash);

// What text may hold beyond printable UTF-8.
typedef enum tdi_TextKind {
    TDI_TEXT_NAME,
    TDI_TEXT_MESSAGE, // tabs and line ends
    TDI_TEXT_VALUE,   // the controls above ASCII, which a value's text form leaves as they are
} tdi_TextKind;

bool tdi_text_is_of_kind(const char *text, tdi_TextKind kind);

// Writes '?' for what does not belong, and a zero byte at the end.
void tdi_put_text(tdi_TextBuilder *out, const char *text, tdi_TextKind kind);

// After the first failure it gives zeros and empty text, so one check at the end is enough.
typedef struct tdi_Cursor {
    const uint8_t *at, *end;
    bool failed;
    const char *fault; // what was wrong, or null if the bytes ran out
} tdi_Cursor;

// Returns false.
bool tdi_cursor_refuse(tdi_Cursor *in, const char *fault);

const uint8_t *tdi_take_bytes(tdi_Cursor *in, uint64_t size);
unsigned tdi_take_byte(tdi_Cursor *in);
uint64_t tdi_take_unsigned(tdi_Cursor *in, uint64_t most);
int32_t tdi_take_signed(tdi_Cursor *in);
uint64_t tdi_take_hash(tdi_Cursor *in);
const char *tdi_take_text(tdi_Cursor *in, tdi_TextKind kind);
