// Shows one asset, with no game running. docs/preview.md describes what the user sees.
#pragma once

#include "tandem/core.h"

typedef struct tdi_PreviewOptions {
    const char *file;
    const char *screenshot; // null for a window
    const char *profile;    // null for the file as it was made
    uint64_t milliseconds;  // that animations have played
    bool hides_objects;
    bool is_complete; // see tdi_MapPainting
} tdi_PreviewOptions;

// Mistakes in the files are logged. A screenshot is still written if there is anything to show.
bool tdi_preview(const tdi_PreviewOptions *options);
