// Starting a program.
#pragma once

#include "base/platform/windows/wide.h"

// Returns the process, or null with a message. `output` and `errors` may be one handle. `folder` and `job`
// may be null.
HANDLE tdi_windows_spawn(const char *const *arguments, HANDLE input, HANDLE output, HANDLE errors,
                         const char *folder, HANDLE job);
