// The file that is previewed, cooked with all that it refers to. Nothing is written beside it.
#pragma once

#include "base/assets/manager.h"
#include "host/cook/cook.h"
#include "host/preview/preview.h"

typedef struct tdi_Subject {
    const tdi_PreviewOptions *options;
    char folder[TDI_MAX_PATH]; // of the game that holds the file, or else the file's own
    char path[TDI_MAX_PATH];   // from there
    char cache[TDI_MAX_PATH];
    bool is_in_game;
    td_Jobs *jobs;
    td_Assets *assets;
    tdi_CookResult *result;
    int64_t cooked_ns; // as tdi_watch_date() gave it before the last cook
    td_Asset id;       // 0 until it has cooked
    td_AssetKind kind;
} tdi_Subject;

// Close it also after a failure. This thread's message stays.
bool tdi_subject_open(tdi_Subject *subject, const tdi_PreviewOptions *options);
void tdi_subject_close(tdi_Subject *subject);

// Cooks, logs the problems and mounts. Bad assets are no failure here.
bool tdi_subject_cook(tdi_Subject *subject);

// The first error of the last cook, or null.
const char *tdi_subject_error(const tdi_Subject *subject);
