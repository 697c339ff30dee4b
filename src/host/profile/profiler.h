// A run's profiler. It records for --profile, for its overlay, or when it is asked to. Call these on the
// engine's thread, with the world idle.
#pragma once

#include "host/loop/attachment.h"
#include "host/profile/picture.h"
#include "host/run/state.h"

typedef struct tdi_Profiler {
    tdi_Attachment attachment;
    tdi_Run *run;
    bool is_asked;  // it records also while the overlay is hidden
    uint64_t first; // in the log, of this recording
    uint64_t next_sample;
    tdi_MemoryRows memory;
    atomic_size_t canvas_bytes; // as of the last frame that was drawn
    tdi_Picture *picture;       // null while the overlay is hidden
} tdi_Profiler;

extern const tdi_Tool tdi_profiler_tool;

// Starting drops what was recorded before, unless it is recording already. A run with --profile never stops.
bool tdi_profiler_record(tdi_Run *run, bool on);
bool tdi_profiler_is_recording(const tdi_Run *run);

// Shows or hides the overlay. Refused in a headless run.
bool tdi_profiler_show(tdi_Run *run, bool on);

// These tell of the latest recording, which may still go on.

// Appends whole lines.
bool tdi_profiler_summary(tdi_Run *run, tdi_TextBuilder *out);
bool tdi_profiler_write_trace(tdi_Run *run, const char *path);
