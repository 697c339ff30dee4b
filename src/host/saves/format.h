// The file that holds a save or the progress. docs/saves.md has the layout.
#pragma once

#include "tandem/flow.h"

#define TDI_SAVE_FORMAT 1
#define TDI_SAVE_HEADER_SIZE 424

typedef enum tdi_SaveKind {
    TDI_SAVE_SLOT = 1,
    TDI_SAVE_PROGRESS,
} tdi_SaveKind;

// The file's first bytes, as they are: every machine that the engine runs on is little-endian.
typedef struct tdi_SaveHeader {
    char magic[8];
    uint32_t format, kind;
    char game[64], engine[32]; // texts end with zero bytes
    int64_t date_ns;           // since 1970
    uint64_t tick;
    double time;
    uint64_t state_size, packed_size, packed_checksum;
    char note[TD_SAVE_NOTE_SIZE];
    uint64_t checksum; // of all the above
} tdi_SaveHeader;

// The caller may go on to fill in the date, tick, time and note.
tdi_SaveHeader tdi_save_header(tdi_SaveKind kind, const char *game);

// Returns the whole file; free() it.
void *tdi_save_pack(const tdi_SaveHeader *header, const void *state, size_t state_size, size_t *size);

// The messages of these two go on from "the file ", and say whether it is cut short, damaged, newer or
// something else.

// `start` holds TDI_SAVE_HEADER_SIZE bytes, or all of a shorter file.
bool tdi_save_read_header(const void *start, uint64_t file_size, tdi_SaveKind kind, const char *game,
                          tdi_SaveHeader *header);

// Whether another program could use what this one refuses: another game, or a newer Tandem.
bool tdi_save_is_for_another(const tdi_SaveHeader *header, const char *game);

// Returns the state; free() it.
void *tdi_save_unpack(const void *file, size_t file_size, tdi_SaveKind kind, const char *game,
                      size_t max_size, size_t *size);
