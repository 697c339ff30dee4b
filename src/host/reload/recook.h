// Watches all that went into a game's assets, and cooks them again on a thread of its own.
#pragma once

#include "base/platform/alarm.h"
#include "base/platform/thread.h"
#include "host/assets/batch.h"
#include "host/reload/watch.h"

// It must stay in place.
typedef struct tdi_Recook {
    tdi_RunOptions options;
    char folder[TDI_MAX_PATH];

    tdi_Watch watch;
    tdi_Alarm *alarm;
    bool is_alert; // all files are to be looked at
    bool is_stale; // something was saved since the latest cook began
    int64_t read_ns;

    bool is_cooking;
    bool is_awaited; // code is waiting to load
    uint64_t began_ns;
    tdi_Thread thread;
    atomic_bool is_done;
    tdi_CookPlan *plan; // for the thread; with null it makes its own
    tdi_Batch *cooked;  // from the thread; with null, `error` says why
    char error[TD_MAX_ERROR];

    tdi_Batch *doubtful; // it has errors, which may come of a file that is not yet whole
    uint64_t doubt_ends_ns;
    tdi_Batch *ready;        // to mount; whoever takes it sets this to null
    uint64_t planned, stamp; // of the latest good cook's plan and packs
    bool is_current;         // and there has been one, with no failure since
    td_HashMap told;         // hashes of the problems that the latest cook had
} tdi_Recook;

void tdi_recook_init(tdi_Recook *recook, const char *folder, const tdi_RunOptions *options);
void tdi_recook_free(tdi_Recook *recook);

typedef enum tdi_RecookNews {
    TDI_RECOOK_QUIET,
    TDI_RECOOK_BUSY, // no code should load
    TDI_RECOOK_READY,
    TDI_RECOOK_FAILED, // with a message; all problems have been logged
} tdi_RecookNews;

// Once a frame. `saves` receives the files that were saved.
tdi_RecookNews tdi_recook_poll(tdi_Recook *recook, uint64_t now_ns, tdi_Saves *saves);

// Before code loads, since it may name other assets. Unless it gives QUIET or READY, ask again after a poll
// has given READY.
tdi_RecookNews tdi_recook_prepare(tdi_Recook *recook, const tdi_Manifest *manifest);
