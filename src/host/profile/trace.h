// The Trace Event Format of Chrome, as JSON.
#pragma once

#include "host/profile/report.h"

// `profile` may be null if there are no spans. `title` names the process.
bool tdi_trace_write(const char *path, const tdi_Profile *profile, tdi_Spans spans, const char *title);
