// The outer layer of a recording: its header, and the checksummed blocks that carry the stream of entries.
#pragma once

#include "base/platform/output.h"
#include "host/record/format.h"

#define TDI_BLOCK_HEAD 4    // the length, and its complement
#define TDI_BLOCK_TAIL 4    // the checksum
#define TDI_FULL_BLOCK 4096 // as written: damage costs what its block holds

// Its functions are safe in a signal handler. After a failure they do nothing.
typedef struct tdi_BlockWriter {
    tdi_Output output;
    int error; // errno of the first failure, or 0
    uint64_t offset;
    size_t used;
    uint8_t block[TDI_BLOCK_HEAD + TDI_FULL_BLOCK + TDI_BLOCK_TAIL];
} tdi_BlockWriter;

// Replaces what the output holds with the header.
void tdi_blocks_begin(tdi_BlockWriter *writer, tdi_Output output);
void tdi_blocks_write(tdi_BlockWriter *writer, const void *bytes, size_t size);
// Ends the block, so that all that was written is in the file.
void tdi_blocks_flush(tdi_BlockWriter *writer);

// Refuses a file, by its first bytes, that is no recording or a newer one.
bool tdi_blocks_check_header(const char *name, const uint8_t *bytes, size_t size);

typedef struct tdi_Stream {
    size_t size;
    size_t damage; // where in the file the first damaged block starts, or 0
    bool is_cut;   // within a block. What there is of that one counts, though nothing vouches for it
} tdi_Stream;

// Moves the stream to the start of `file`, whose header has been checked.
tdi_Stream tdi_blocks_unwrap(uint8_t *file, size_t size);
