// Compresses and writes files on a thread of its own, in the order in which they were handed in.
#pragma once

#include "base/platform/thread.h"
#include "host/saves/format.h"
#include "host/saves/shelf.h"
#include "tandem/saves.h"

// With this much waiting, whoever hands in more waits too.
#define TDI_WRITER_MAX_CHORES 64
#define TDI_WRITER_MAX_BYTES ((size_t)256 << 20)

#define TDI_PROGRESS_FILE "progress.tdsave"
// Before that file is replaced, what another running copy of the game has put there is copied to this one.
#define TDI_OTHERS_PROGRESS_FILE "progress-other-copy.tdsave"

typedef enum tdi_ChoreKind {
    TDI_CHORE_SAVE, // these two get a header, and are compressed
    TDI_CHORE_PROGRESS,
    TDI_CHORE_SETTINGS, // these two are written as they are
    TDI_CHORE_TEXT,
    TDI_CHORE_DELETE,
    TDI_CHORE_LIST, // does nothing, but comes back after all that went before
} tdi_ChoreKind;

typedef struct tdi_Chore tdi_Chore;
struct tdi_Chore {
    tdi_ChoreKind kind;
    char name[256], slot[TD_SLOT_NAME_SIZE];
    tdi_SaveHeader header;
    void *bytes; // from td_system_allocator(), with the alignment 1; or null
    size_t size;
    uint64_t asked_at; // for its answer

    bool kept_others_progress;
    int count;                          // of the chores that it stands for
    char failure[TD_SAVE_FAILURE_SIZE]; // empty for none
    tdi_Chore *next;
};

// Start it zeroed, with a shelf. One thread at a time may call these.
typedef struct tdi_Writer {
    tdi_Shelf *shelf;
    tdi_Thread thread;
    bool has_thread;
    int64_t progress_date_ns; // of the file as this run knows it; the thread's own once it writes that file

    tdi_Mutex lock; // for all below
    atomic_uint changes;
    tdi_Chore *waiting, *done;
    int unfinished;
    size_t unfinished_bytes;
    bool ends;
} tdi_Writer;

// Takes over the bytes, also after a failure. A chore that has not begun gives way to a later one of its
// kind for the same file. A shelf in memory is written at once.
bool tdi_writer_submit(tdi_Writer *writer, const tdi_Chore *chore);

void tdi_writer_wait(tdi_Writer *writer);

// The oldest chore that has ended, or null; free() it.
tdi_Chore *tdi_writer_take(tdi_Writer *writer);

// Waits, and forgets what has not been taken.
void tdi_writer_close(tdi_Writer *writer);

// Bytes that a chore can take over, or null.
void *tdi_chore_copy(const void *bytes, size_t size);

// Copies this thread's message, cut between characters.
void tdi_keep_failure(char failure[TD_SAVE_FAILURE_SIZE]);
