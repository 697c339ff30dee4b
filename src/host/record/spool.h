// The file of --record, and the thread that takes a recorder's tape there, packing its states on the way.
#pragma once

#include "host/record/recorder.h"

// The longest that an entry waits to be written.
#define TDI_SPOOL_MS 333

typedef struct tdi_Spool tdi_Spool;

// It refuses a file that is not a recording, and leaves an old one alone until the game has been played.
tdi_Spool *tdi_spool_open(tdi_Recorder *recorder, const char *path);

// Ends the file with `closing`, or with null leaves it as it is. False if anything could not be written.
bool tdi_spool_close(tdi_Spool *spool, const tdi_Closing *closing);

// Writes the tape now.
void tdi_spool_drain(tdi_Spool *spool);
// Does that only if the thread has fallen far behind.
void tdi_spool_keep_up(tdi_Spool *spool);

bool tdi_spool_has_failed(const tdi_Spool *spool);
// After a failure: why.
const char *tdi_spool_failure(const tdi_Spool *spool);

// For a process that is about to die, and safe in a signal handler: ends the file, and returns whether it is
// whole. From then on the recorder blocks whoever calls it. `fault` is null for an interrupt.
bool tdi_spool_abandon(tdi_Spool *spool, const char *fault);
